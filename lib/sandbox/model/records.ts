// Plain mutable records. Times are Unix milliseconds, people are logins, and a null login is a deleted account.

/** What a user may do in a repository. */
export type Permission = "admin" | "write" | "read" | "none";

/** Why an issue was last closed or reopened. */
export type StateReason = "completed" | "not_planned" | "duplicate" | "reopened";

/** Anything with a node id. `type` is its GraphQL type and `id` its REST id. */
export type Entity = User | Repo | Label | Item | Comment | Edit | LabelEvent;

/** A person or an App. A bot's `login` has no `[bot]` here. */
export interface User {
  type: "User" | "Bot";
  readonly id: number;
  readonly login: string;
}

/** A repository. */
export interface Repo {
  readonly type: "Repository";
  readonly id: number;
  readonly owner: string;
  readonly name: string;
  readonly nameWithOwner: string;
  private: boolean;
  defaultBranch: string;
  readonly collaborators: Map<User, Permission>;
  /** By lower-case name. */
  readonly labels: Map<string, Label>;
  /** Issues and pull requests, by number. */
  readonly items: Map<number, Item>;
  lastNumber: number;
}

/** A label of one repository. */
export interface Label {
  readonly type: "Label";
  readonly id: number;
  readonly repo: Repo;
  name: string;
  color: string;
  description: string | null;
}

/** What issues and pull requests share. */
export interface Conversation {
  readonly id: number;
  readonly repo: Repo;
  readonly number: number;
  title: string;
  body: string;
  author: string | null;
  labels: string[];
  assignees: string[];
  comments: Comment[];
  createdAt: number;
  updatedAt: number;
  closedAt: number | null;
  /** Versions of the body, oldest first; empty until it is edited. */
  edits: Edit[];
  labelEvents: LabelEvent[];
  /** Earlier states, oldest first, which lagging listings show. */
  past: { until: number; state: Item["state"]; labels: string[] }[];
}

/** An issue. */
export interface Issue extends Conversation {
  readonly type: "Issue";
  state: "open" | "closed";
  stateReason: StateReason | null;
  blockedBy: Issue[];
  blocking: Issue[];
  parent: Issue | null;
  subIssues: Issue[];
  closedBy: PullRequest[];
}

/** A pull request. */
export interface PullRequest extends Conversation {
  readonly type: "PullRequest";
  state: "open" | "closed" | "merged";
  draft: boolean;
  /** A branch, or `owner:branch` for one in a fork. */
  head: string;
  headSha: string;
  base: string;
  closes: Issue[];
}

/** Whatever a number in a repository can name. */
export type Item = Issue | PullRequest;

/** A comment on an issue or pull request. */
export interface Comment {
  readonly type: "IssueComment";
  readonly id: number;
  readonly item: Item;
  body: string;
  author: string | null;
  createdAt: number;
}

/** One version of a body. */
export interface Edit {
  readonly type: "UserContentEdit";
  readonly id: number;
  readonly item: Item;
  body: string;
  editor: string | null;
  editedAt: number;
}

/** A label being put on or taken off. */
export interface LabelEvent {
  readonly type: "LabeledEvent" | "UnlabeledEvent";
  readonly id: number;
  readonly item: Item;
  label: Label;
  actor: string | null;
  createdAt: number;
}
