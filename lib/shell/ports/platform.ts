import type { IssueChange } from "../../core/claims/agreement.ts";
import type { Annotation, Discussion, FailedChecks, Overlap } from "../../core/claims/evidence.ts";
import type { Upstream } from "../../core/claims/fork.ts";
import type { Check, Mergeability } from "../../core/claims/mergeability.ts";
import type { Revision } from "../../core/dashboard/box.ts";
import type { OpenPull } from "../../core/gate/admission.ts";
import type { Item } from "../../core/strokes/journal.ts";
import type { Shown } from "../../core/strokes/op.ts";
import type {
  Author,
  Heading,
  History,
  Issue,
  IssueLink,
  NotAnIssue,
  PullRequest,
  Referent,
} from "../../core/tickets/issue.ts";
import type { Outline } from "../../core/tickets/order.ts";
import type { Closing } from "../../core/tickets/stranger-pulls.ts";
import type { Activity } from "../../core/watching/activity.ts";
import type { Allowance } from "../../core/watching/allowance.ts";
import type { Call } from "../context.ts";

/** A request of the op table, filled in: a REST call under `repo`, or a mutation. */
export interface GitHubRequest {
  readonly repo: string;
  /** `METHOD /path`, or `mutation NAME`. */
  readonly route: string;
  readonly parameters?: Readonly<Record<string, unknown>>;
  /** Fail, in place of following an issue or repository that has moved. */
  readonly confined?: boolean;
}

/** A run of a workflow. */
export interface WorkflowRun {
  readonly id: number;
  readonly title: string;
  readonly status: "waiting" | "running" | "completed";
  readonly createdAt: number;
  readonly url: string;
}

/** A check, with where to learn more of it. */
export interface CheckRun extends Check {
  readonly url?: string;
  readonly summary?: string;
  /** The id by which its annotations are read. A commit status has none. */
  readonly checkRun?: number;
  /** The id by which its log is read. Only a job of GitHub Actions has one. */
  readonly job?: number;
}

/** Something that GitHub holds, as a write's reply or a listing shows it. */
export interface Written {
  readonly item: Item | undefined;
  readonly shown: Shown;
}

/** An issue, pull request or comment, with what identifies its sender. */
export interface Posted extends Written {
  readonly author: Author;
}

/** What seldom changes about a repository. */
export interface Repository {
  /** As GitHub spells it now. */
  readonly name: string;
  readonly node: string;
  /** The node id of the token's identity. */
  readonly viewerId: string;
  readonly defaultBranch: string;
  /** Those that it allows, in order of preference. */
  readonly mergeMethods: readonly string[];
  /** Node ids by lower-case name. */
  readonly labels: ReadonlyMap<string, string>;
  readonly isFork: boolean;
  /** Present if the token's account may not push to it. An App has no role, and is taken to be able to. */
  readonly upstream?: Upstream;
}

/** What a person changes to take a Ticket from its Claim. */
export type IssueState = Pick<Issue, "open" | "labels" | "assignees">;

/** What an issue says, and where. */
export type IssueText = Pick<Issue, "id" | "number" | "url" | "open" | "body"> & {
  readonly updatedAt: string;
};

/** What a change made of an issue. */
export interface ChangedIssue {
  /** The assignees afterwards, as GitHub may drop one silently. */
  readonly assignees: readonly string[];
  /** The node id of the label that was added. */
  readonly labelId: string | undefined;
}

/** What the shell needs of GitHub. Every read is whole, or it throws. */
export interface Platform {
  /** GitHub's time as of its latest reply, so that a worker's own clock decides nothing. */
  now(): number;
  /** The identity's hourly allowances, as of GitHub's latest replies. */
  allowances(): Allowance[];
  /** The canonical login of the token's identity. */
  viewer(call: Call): Promise<string>;
  /** The open issues labelled `label`, each with the `digest` of its body, made while the rest was on its way. */
  candidates<T>(
    call: Call,
    repo: string,
    label: string,
    digest: (body: string) => T,
  ): Promise<{ issue: Issue; digest: T }[]>;
  /**
   * The open issues labelled `label`, for about a third of the requests. Labels are left out
   * unless `allLabels`; and blockers too if there are at most `plainUpTo` issues, which saves a request.
   */
  outlines(
    call: Call,
    repo: string,
    label: string,
    options: { allLabels: boolean; plainUpTo: number },
  ): Promise<Outline[]>;
  /** Issues by number, read afresh. */
  issues(call: Call, repo: string, numbers: readonly number[]): Promise<(Issue | NotAnIssue)[]>;
  /** Issues of any repository by id, less those that have gone. */
  issuesById(call: Call, ids: readonly string[]): Promise<Issue[]>;
  /** What each number stands for. */
  referents(call: Call, repo: string, numbers: readonly number[]): Promise<Referent[]>;
  /** The headings of those of `numbers` that are still issues of `repo`, for a fraction of a whole read. */
  headings(call: Call, repo: string, numbers: readonly number[]): Promise<Heading[]>;
  /** Who edited and labelled these issues, and when. Without `bodies` the only edits are new titles, which is cheaper. */
  histories(call: Call, ids: readonly string[], options?: { bodies?: boolean }): Promise<History[]>;
  /** The latest texts of an issue's body or a comment, newest first: a few, or `most`. A deleted one is empty. */
  revisions(call: Call, id: string, most?: number): Promise<Revision[]>;
  /** The latest pull requests from each of `branches`, in any state. */
  pullsFrom(call: Call, repo: string, branches: readonly string[]): Promise<PullRequest[]>;
  /** Every open pull request, never through search. Those of `expected` that the listing lacks are read directly. */
  openPulls(call: Call, repo: string, expected: readonly number[]): Promise<OpenPull[]>;
  /** Those of `numbers` that are open pull requests. */
  pulls(call: Call, repo: string, numbers: readonly number[]): Promise<OpenPull[]>;
  /** What each of these pull requests would close. */
  closings(call: Call, repo: string, numbers: readonly number[]): Promise<Closing[]>;
  /** Whether each of these pull requests can be merged, in order. */
  mergeability(call: Call, repo: string, numbers: readonly number[]): Promise<Mergeability[]>;
  /** The sub-issues of each of `numbers`. */
  subIssues(call: Call, repo: string, numbers: readonly number[]): Promise<IssueLink[][]>;
  /** How many open issues carry `label`. */
  countLabelled(call: Call, repo: string, label: string): Promise<number>;
  /** The latest updates to issues and pull requests. While there is none, it costs nothing of the hourly limit. */
  activity(call: Call, repo: string): Promise<Activity>;
  /** An issue's state, unless it was deleted or moved. While that stays the same, it costs nothing of the hourly limit. */
  issueState(call: Call, repo: string, number: number): Promise<IssueState | undefined>;
  /** An issue's text, read as its state is. */
  issueText(call: Call, repo: string, number: number): Promise<IssueText | undefined>;
  /** Remembered for a few minutes. It is read again at once if `fresh`, or if it lacks one of `labels`. */
  repository(
    call: Call,
    repo: string,
    options?: { fresh?: boolean; labels?: readonly string[] },
  ): Promise<Repository>;
  /** `repo` as an upstream, if the account may only read it. Otherwise it costs no request once any issue was read. */
  upstream(call: Call, repo: string): Promise<Upstream | undefined>;
  /** What each of `repos` is called now, after any rename; nothing for one that the token cannot read. */
  presentNames(call: Call, repos: readonly string[]): Promise<(string | undefined)[]>;

  /** The checks of a pull request's head, oldest first. It gives those that the token may read. */
  checkRuns(
    call: Call,
    repo: string,
    pull: { number: number; sha: string },
  ): Promise<{ runs: CheckRun[]; hidden?: FailedChecks["hidden"] }>;
  /** The first page of what a check says about places in the code. */
  codeAnnotations(call: Call, repo: string, checkRun: number): Promise<Annotation[]>;
  /** The last `bytes` of a job's log. */
  logTail(call: Call, repo: string, job: number, bytes: number): Promise<string>;
  /** The files that both the branch `base` and the commit `sha` have changed since they parted. */
  overlap(call: Call, repo: string, base: string, sha: string): Promise<Overlap>;
  /** A pull request's standing reviews, comments and unresolved threads. */
  discussion(call: Call, repo: string, number: number): Promise<Discussion>;

  /** Whether a workflow is installed and enabled. */
  hasWorkflow(call: Call, repo: string, file: string): Promise<boolean>;
  /** A workflow's dispatched runs, newest first. */
  runsSince(call: Call, repo: string, file: string, since: number): Promise<WorkflowRun[]>;
  run(call: Call, repo: string, id: number): Promise<WorkflowRun>;
  /** A run's job, unless the run ended before one started. */
  jobOf(call: Call, repo: string, run: number): Promise<{ startedAt: number; checkRun: number } | undefined>;
  annotationsOf(call: Call, repo: string, checkRun: number): Promise<{ title: string; message: string }[]>;
  /** Whether someone else has write access. */
  mayWrite(call: Call, repo: string, login: string): Promise<boolean>;

  /** Sends one write, once. `github-failed` means that GitHub may have carried it out. Call it only in a turn of the pace. */
  send(call: Call, request: GitHubRequest): Promise<Written>;
  /** One write, and a second only to correct the first when a label has been deleted since its id was read. */
  changeIssue(call: Call, issue: Issue, change: IssueChange): Promise<ChangedIssue>;
  /** Reads a REST path under `repo`. */
  show(call: Call, repo: string, path: string): Promise<Written>;
  /** The issues and pull requests created since `since`, including those that listings do not show yet. */
  postedSince(call: Call, repo: string, since: number): Promise<Posted[]>;
  /** The open issues and pull requests of one author, oldest first. The listing lags. */
  openedBy(call: Call, repo: string, login: string): Promise<Posted[]>;
  /** The comments on an issue since `since`. */
  commentsSince(call: Call, repo: string, number: number, since: number): Promise<Posted[]>;
}
