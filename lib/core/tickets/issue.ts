import type { LabelNames } from "./labels.ts";

/** Who wrote something. */
export interface Author {
  /** Canonical; absent for a deleted account. */
  readonly login: string | undefined;
  /** An owner, member or collaborator. */
  readonly insider: boolean;
}

/** A comment on an issue. */
export interface Comment {
  readonly id: string;
  readonly url: string;
  readonly author: Author;
  readonly body: string;
}

/** An issue as another issue's link shows it. */
export interface IssueLink {
  readonly id: string;
  readonly repo: string;
  readonly number: number;
  readonly title: string;
  readonly open: boolean;
  /** Closed without being done. */
  readonly notPlanned: boolean;
}

/** A pull request. */
export interface PullRequest {
  readonly repo: string;
  readonly number: number;
  readonly url: string;
  readonly state: "open" | "merged" | "closed";
  readonly author: string | undefined;
  /** Its author is an owner, member or collaborator of the repository that it is in. */
  readonly insider: boolean;
  readonly branch: string;
  /** The owner of the fork that its branch is in, if it is in one. */
  readonly forkOwner?: string;
  /** The branch that it is aimed at, unless it has only just been opened. */
  readonly base?: string;
  readonly draft?: boolean;
  /** It counts as closed, because it was merged into this branch and not into the base. */
  readonly mergedInto?: string;
  /** Its head, unless it has only just been opened. */
  readonly sha?: string;
  readonly closedAt?: number;
  /** It is a stranger's, and does not hold back the issue that lists it. */
  readonly ignored?: boolean;
}

/** Everything the rules know of an issue. */
export interface Issue extends IssueLink {
  readonly kind: "issue";
  readonly url: string;
  readonly body: string;
  readonly author: Author;
  readonly createdAt: number;
  readonly labels: readonly string[];
  /** Bots such as Copilot too. */
  readonly assignees: readonly string[];
  /** Node ids, by login. */
  readonly assigneeIds: Readonly<Record<string, string>>;
  /** Its body was changed. A new title does not show here. */
  readonly edited: boolean;
  /** An untrusted author changed its body or title after it was last labelled as ready. */
  readonly untrustedEdit?: boolean;
  /** It is leased, and lacks `in-progress` only because that label was deleted from the repository. */
  readonly labelDeleted?: boolean;
  readonly reopened: boolean;
  /** Its Spec, unless it came from a listing. */
  readonly spec?: Pick<Issue, "title" | "url" | "body" | "author">;
  readonly comments: readonly Comment[];
  readonly subIssues: number;
  /** Native `blocked by` links, closed ones too. */
  readonly blockers: readonly IssueLink[];
  /** Blockers that the token cannot read. */
  readonly hiddenBlockers: number;
  /** The pull requests that close it, or would have. */
  readonly pullRequests: readonly PullRequest[];
}

/** When an issue's body or title was edited and its labels were added. */
export interface History {
  readonly id: string;
  readonly edits: readonly { readonly at: number; readonly by: string | undefined }[];
  readonly labellings: readonly { readonly at: number; readonly label: string }[];
}

/** A number that is not an issue's. */
export type NotAnIssue =
  | { readonly kind: "pull-request"; readonly number: number; readonly open: boolean }
  | { readonly kind: "nothing"; readonly number: number };

/** What a number stands for, without the details. */
export type Referent = NotAnIssue | Pick<Issue, "kind" | "number" | "open" | "labels">;

/** What is still worth knowing of an issue whose work is over. */
export type Heading = Pick<Issue, "number" | "title" | "url" | "open"> & {
  readonly spec?: { readonly url: string };
};

/** The settings that assessing an issue depends on. */
export interface TicketPolicy {
  readonly repo: string;
  /** The fleet's own login. */
  readonly me: string;
  readonly labels: LabelNames;
  readonly priority: readonly string[];
  readonly trust: readonly string[];
  readonly settleMs: number;
  /** The label that the asker's Lane demands, if it has one. */
  readonly laneLabel?: string;
  /** The label that the asker has narrowed its work to, if it has. */
  readonly onlyLabel?: string;
}
