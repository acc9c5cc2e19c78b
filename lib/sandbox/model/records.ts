// Plain mutable records. Times are Unix milliseconds, people are logins, and a null login is a deleted account.

import type { GitObject } from "../../adapters/git/wire.ts";
import type { Workflow, WorkflowRun } from "../actions/records.ts";
import type { History } from "./history.ts";
import type {
  Check,
  Delays,
  Push,
  QueueEvent,
  Review,
  Rules,
  Thread,
  ThreadComment,
} from "./review-records.ts";

/** What a user may do in a repository. */
export type Permission = "admin" | "write" | "read" | "none";

/** Why an issue was last closed or reopened. */
export type StateReason = "completed" | "not_planned" | "duplicate" | "reopened";

/** How a pull request's checks stand, taken together. */
export type Checks = "pending" | "success" | "failure" | "none";

/** How a pull request lands. */
export type MergeMethod = "merge" | "squash" | "rebase";

/** Anything with a node id. `type` is its GraphQL type and `id` its REST id. */
export type Entity =
  | User
  | Repo
  | Label
  | Item
  | Comment
  | Edit
  | LabelEvent
  | Rename
  | DraftEvent
  | Check
  | Review
  | Thread
  | ThreadComment
  | QueueEvent;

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
  /** The repository that it is a fork of. */
  parent: Repo | null;
  readonly forks: Repo[];
  defaultBranch: string;
  readonly collaborators: Map<User, Permission>;
  /** By lower-case name. */
  readonly labels: Map<string, Label>;
  /** Issues and pull requests, by number. */
  readonly items: Map<number, Item>;
  /** Issues that have moved away, by the number they had here. */
  readonly transferred: Map<number, Issue>;
  lastNumber: number;
  autoMergeAllowed: boolean;
  squashMergeAllowed: boolean;
  mergeCommitAllowed: boolean;
  rebaseMergeAllowed: boolean;
  /** Installed workflows, by file name. */
  readonly workflows: Map<string, Workflow>;
  /** The runs that repository dispatches started, oldest first. */
  readonly runs: WorkflowRun[];
  /** Workflows that were asked to start, oldest first. */
  readonly workflowDispatches: { workflow: string; ref: string; inputs: object; by: string }[];
  /** Runs whose failed jobs were asked to run again, oldest first. */
  readonly reruns: { runId: number; by: string }[];
  /** True for a repository with no commits, whose git data answers 409. */
  empty: boolean;
  /** The true value of each ref, by full name such as `refs/fleetgate/issue-1`. */
  readonly refs: Map<string, string>;
  /** Recent earlier values of refs, oldest first, which lagging reads show. */
  pastRefs: { name: string; sha: string | undefined; until: number }[];
  /** Git objects, by id. As on GitHub, a commit stays readable after the last ref has left it. */
  readonly objects: Map<string, GitObject>;
  /** Ties branches to real git: open pull requests follow it, and an unknown branch cannot be proposed. */
  headOf?: (branch: string) => string | undefined;
  /** The commits on branches. They are imaginary unless this is replaced. */
  history: History;
  /** When each branch that pull requests may be aimed at last moved. */
  readonly movedAt: Map<string, number>;
  /** Named checks, oldest first, by the id of their commit. */
  readonly commitChecks: Map<string, Check[]>;
  readonly rules: Rules;
  readonly delays: Delays;
  /** The merge queue, from its front. */
  readonly queue: PullRequest[];
  /** What tokens may not read: check runs with their annotations, all of Actions, or only its logs. */
  unreadable: readonly ("contexts" | "actions" | "logs")[];
  /** The requests that reached the host of the logs, which must be sent no token. */
  readonly logReads: { id: number; withToken: boolean }[];
  /**
   * Called just before any merge is recorded. Throwing refuses the merge as a conflict. If it moves the base,
   * that is the merge's commit.
   */
  onMerge?: (pull: PullRequest) => void;
  /** Called when a pull request opens and when a branch moves. A push to real git is noticed at the next read. */
  onPush?: (push: Push) => void;
  /** Called when a draft is marked ready. */
  onReady?: (pull: PullRequest) => void;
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
  renames: Rename[];
  /** Earlier states, oldest first, which lagging listings show. */
  past: { until: number; state: Item["state"]; labels: string[] }[];
}

/** An issue. */
export interface Issue extends Conversation {
  readonly type: "Issue";
  state: "open" | "closed";
  stateReason: StateReason | null;
  /** It stays so when the issue is closed. */
  pinned: boolean;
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
  /** Oldest first. Opening it as a draft is no event. */
  draftEvents: DraftEvent[];
  /** A branch, or `owner:branch` for one in a fork. */
  head: string;
  headSha: string;
  base: string;
  closes: Issue[];
  /** When it got its head. */
  pushedAt: number;
  /** Stands for required checks on whatever the head is, beside any named ones. It refuses no merge. */
  checks: Checks;
  /** Makes it conflict whatever its files are. */
  conflicts: boolean;
  reviews: Review[];
  threads: Thread[];
  queueEvents: QueueEvent[];
  autoMerge: { method: MergeMethod; by: string; at: number } | null;
  /** Null until it is merged, and for one that was seeded as merged. */
  mergedWith: { method: MergeMethod; by: string | null } | null;
  requestedReviewers: string[];
  requestedTeams: string[];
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
  /** Versions of the body, oldest first; empty until it is edited. */
  edits: Edit[];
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

/** A change of title. */
export interface Rename {
  readonly type: "RenamedTitleEvent";
  readonly id: number;
  readonly item: Item;
  previousTitle: string;
  currentTitle: string;
  actor: string | null;
  createdAt: number;
}

/** A pull request being made a draft or marked ready. */
export interface DraftEvent {
  readonly type: "ConvertToDraftEvent" | "ReadyForReviewEvent";
  readonly id: number;
  readonly item: PullRequest;
  actor: string | null;
  createdAt: number;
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
