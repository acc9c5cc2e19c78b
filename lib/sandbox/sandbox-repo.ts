import { cancelRun } from "./actions/lifecycle.ts";
import type { Runner, WorkflowOptions } from "./actions/records.ts";
import { installWorkflow } from "./actions/workflows.ts";
import { type LandingActions, landingActions } from "./landing-actions.ts";
import {
  addBlocker,
  addComment,
  addLabel,
  assign,
  changeDraft,
  closeItem,
  editBody,
  merge,
  removeLabel,
  reopenItem,
  retitle,
  unassign,
} from "./model/changes.ts";
import type { Checks, Comment, Issue, Label, PullRequest, Repo, StateReason } from "./model/records.ts";
import {
  type IssueSeed,
  type PullRequestSeed,
  requireIssue,
  requireItem,
  requirePullRequest,
  seedIssue,
  seedPullRequest,
} from "./model/seed.ts";
import { deleteLabel, newLabel } from "./model/settings.ts";
import { MAINTAINER, type World } from "./model/world.ts";
import { autoMergeIfReady, notMergeable } from "./model/writes/merging.ts";
import { requireOpen } from "./model/writes/pulls.ts";

/**
 * A repository, with what people do to it outside the API. These actions keep history, which assigning to
 * a record does not. `by` defaults to `maintainer`, and an unknown number throws.
 */
export interface SandboxRepo extends Repo, LandingActions {
  addIssue(seed?: IssueSeed): Issue;
  /** Closing keywords in the body link the issues that exist by now. */
  addPullRequest(seed?: PullRequestSeed): PullRequest;
  issue(number: number): Issue;
  pullRequest(number: number): PullRequest;
  label(number: number, name: string, by?: string | null): void;
  unlabel(number: number, name: string, by?: string | null): void;
  editBody(number: number, body: string, by?: string | null): void;
  retitle(number: number, title: string, by?: string | null): void;
  comment(number: number, body: string, by?: string | null): Comment;
  close(number: number, reason?: StateReason | Uppercase<StateReason>): void;
  reopen(number: number): void;
  /** A login that ends in `[bot]` is a bot, such as `copilot-swe-agent[bot]`. */
  assign(number: number, login: string): void;
  unassign(number: number, login: string): void;
  /** Also closes the issues that the pull request closes. It bypasses the rules. Throws if git or `onMerge` refuses. */
  merge(number: number, by?: string | null): void;
  /** Success merges a pull request that has auto-merge on and no conflict. */
  setChecks(number: number, checks: Checks): void;
  /** Also turns auto-merge off. Throws unless the pull request is open. */
  makeDraft(number: number, by?: string | null): void;
  /** Throws unless the pull request is open. */
  markReady(number: number, by?: string | null): void;
  block(number: number, blocker: number | Issue): void;
  /** A label that is made again has a new id, and is on no issue. Throws if the name is taken. */
  createLabel(name: string): Label;
  /** It vanishes from every issue and timeline, and its id no longer resolves. Throws if there is none. */
  deleteLabel(name: string): void;
  /** Open pull requests keep their base, so merging them no longer closes issues. */
  setDefaultBranch(name: string): void;
  /**
   * Lets repository dispatches start a one-job workflow, with `runner` in place of its steps. `github.token`
   * belongs to `github-actions[bot]`, who becomes a writer. Throws on an expression that is not modelled.
   */
  installWorkflow(path: string, yamlText: string, runner: Runner, options?: WorkflowOptions): void;
  /** Does nothing to a completed run. */
  cancelRun(id: number): void;
}

/** Adds the actions to a repository's record. */
export function withActions(world: World, repo: Repo): SandboxRepo {
  const item = (number: number) => requireItem(repo, number);
  const pullRequest = (number: number) => requirePullRequest(repo, number);
  const setDraft = (number: number, draft: boolean, by: string | null) => {
    requireOpen(pullRequest(number));
    changeDraft(world, pullRequest(number), draft, by);
  };
  const actions: Omit<SandboxRepo, keyof Repo> = {
    ...landingActions(world, repo),
    addIssue: (seed = {}) => seedIssue(world, repo, seed),
    addPullRequest: (seed = {}) => seedPullRequest(world, repo, seed),
    issue: (number) => requireIssue(repo, number),
    label: (number, name, by = MAINTAINER) => addLabel(world, item(number), name, by),
    unlabel: (number, name, by = MAINTAINER) => removeLabel(world, item(number), name, by),
    editBody: (number, body, by = MAINTAINER) => editBody(world, item(number), body, by),
    retitle: (number, title, by = MAINTAINER) => retitle(world, item(number), title, by),
    comment: (number, body, by = MAINTAINER) => addComment(world, item(number), body, by),
    close: (number, reason) =>
      closeItem(world, item(number), reason?.toLowerCase() as StateReason | undefined),
    pullRequest,
    reopen: (number) => reopenItem(world, item(number)),
    assign: (number, login) => assign(world, item(number), login),
    unassign: (number, login) => unassign(world, item(number), login),
    merge: (number, by = MAINTAINER) => {
      if (!merge(world, pullRequest(number), "merge", by)) notMergeable();
    },
    setChecks: (number, checks) => {
      pullRequest(number).checks = checks;
      if (checks === "success") autoMergeIfReady(world, pullRequest(number));
    },
    block: (number, blocker) => addBlocker(requireIssue(repo, number), requireIssue(repo, blocker)),
    makeDraft: (number, by = MAINTAINER) => setDraft(number, true, by),
    markReady: (number, by = MAINTAINER) => setDraft(number, false, by),
    createLabel: (name) => newLabel(world, repo, name),
    deleteLabel: (name) => deleteLabel(world, repo, name),
    setDefaultBranch: (name) => {
      repo.defaultBranch = name;
    },
    installWorkflow: (...args) => installWorkflow(world, repo, ...args),
    cancelRun: (id) => {
      const run = repo.runs.find((other) => other.id === id);
      if (!run) throw new RangeError(`Cannot cancel run ${id}: ${repo.nameWithOwner} has none with that id`);
      cancelRun(world, repo, run);
    },
  };
  return Object.assign(repo, actions);
}
