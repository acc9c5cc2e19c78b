import { LABEL_ROLES } from "../../core/tickets/labels.ts";
import { DAY_MS, MINUTE_MS } from "../../core/time.ts";
import { addBlocker, addComment, addLabel, addSubIssue, labelNamed, linkClosedIssues } from "./changes.ts";
import { announceHead, followHead, liveHead, tipOf } from "./heads.ts";
import { type Files, imaginaryHistory } from "./history.ts";
import { NO_RULES } from "./merge-state.ts";
import { headBranch, headOwner } from "./present.ts";
import type {
  Checks,
  Conversation,
  Issue,
  Item,
  Permission,
  PullRequest,
  Repo,
  StateReason,
} from "./records.ts";
import type { Rules } from "./review-records.ts";
import { freeName } from "./settings.ts";
import { FLEET, MAINTAINER, register, userNamed, type World } from "./world.ts";

/** How a repository starts out. */
export interface RepoSeed {
  private?: boolean;
  /** The default is fleetgate's six. */
  labels?: readonly string[];
  /** Laid over the defaults: `fleet` is an admin and `maintainer` a writer. */
  collaborators?: Readonly<Record<string, Permission>>;
  /** What the default branch demands. The default is nothing. */
  rules?: Partial<Rules>;
}

/** How an issue or pull request starts out. */
export interface ConversationSeed {
  title?: string;
  body?: string;
  /** Unknown labels are created. */
  labels?: readonly string[];
  assignees?: readonly string[];
  /** `maintainer` for an issue and `fleet` for a pull request, by default; null is a deleted account. */
  author?: string | null;
  /** The default is a day before now. */
  createdAt?: number;
  comments?: readonly (string | { body: string; author?: string | null })[];
}

/** How an issue starts out. */
export interface IssueSeed extends ConversationSeed {
  state?: Issue["state"];
  stateReason?: StateReason | Uppercase<StateReason>;
  blockedBy?: readonly (number | Issue)[];
  parent?: number | Issue;
}

/** How a pull request starts out. */
export interface PullRequestSeed extends ConversationSeed {
  state?: PullRequest["state"];
  /** A branch, or `owner:branch` for one in a fork. */
  head?: string;
  base?: string;
  draft?: boolean;
  checks?: Checks;
  conflicts?: boolean;
  headSha?: string;
  /** What its commit changes, unless its branch has been pushed to already. */
  files?: Files;
}

/** Adds a repository. Throws if the name is malformed or taken. */
export function seedRepo(world: World, nameWithOwner: string, seed: RepoSeed): Repo {
  const names = freeName(world, nameWithOwner, "add");
  const grants = Object.entries<Permission>({
    [FLEET]: "admin",
    [MAINTAINER]: "write",
    ...seed.collaborators,
  });
  // Counted apart, like users, since a `databaseId` must fit 32 bits.
  const id = 900_000_000 + world.repos.size;
  const repo = register<Repo>(
    world,
    {
      type: "Repository",
      ...names,
      private: seed.private ?? false,
      parent: null,
      forks: [],
      defaultBranch: "main",
      collaborators: new Map(grants.map(([login, permission]) => [userNamed(world, login), permission])),
      labels: new Map(),
      items: new Map(),
      transferred: new Map(),
      lastNumber: 0,
      autoMergeAllowed: true,
      squashMergeAllowed: true,
      mergeCommitAllowed: true,
      rebaseMergeAllowed: true,
      workflows: new Map(),
      runs: [],
      workflowDispatches: [],
      reruns: [],
      empty: false,
      refs: new Map(),
      pastRefs: [],
      objects: new Map(),
      history: imaginaryHistory({ by: MAINTAINER, at: world.clock.now() - DAY_MS }),
      movedAt: new Map(),
      commitChecks: new Map(),
      rules: { ...NO_RULES, ...seed.rules },
      delays: { mergeableMs: 0, updateBranchMs: 2000, queueMs: MINUTE_MS },
      queue: [],
      unreadable: [],
      logReads: [],
    },
    id,
  );
  world.repos.set(nameWithOwner.toLowerCase(), repo);
  for (const label of seed.labels ?? LABEL_ROLES) labelNamed(world, repo, label);
  return repo;
}

/** Adds a fork, with no labels and with its owner as admin. It shares its parent's commits, and has its own branches. */
export function seedFork(world: World, parent: Repo, nameWithOwner: string, seed: RepoSeed): Repo {
  const owner = nameWithOwner.split("/")[0] as string;
  const collaborators = { [FLEET]: "none", [MAINTAINER]: "none", [owner]: "admin" } as const;
  const fork = seedRepo(world, nameWithOwner, {
    labels: [],
    ...seed,
    collaborators: { ...collaborators, ...seed.collaborators },
  });
  const tips = new Map([[fork.defaultBranch, tipOf(parent, parent.defaultBranch)]]);
  fork.history = {
    ...parent.history,
    tipOf: (branch) => tips.get(branch),
    moveTip: (branch, sha) => void tips.set(branch, sha),
  };
  fork.headOf = (branch) => fork.history.tipOf(branch);
  fork.parent = parent;
  parent.forks.push(fork);
  return fork;
}

/** Adds an issue. Throws, having added nothing, if a blocker or the parent does not exist. */
export function seedIssue(world: World, repo: Repo, seed: IssueSeed): Issue {
  const blockers = (seed.blockedBy ?? []).map((blocker) => requireIssue(repo, blocker));
  const parent = seed.parent === undefined ? undefined : requireIssue(repo, seed.parent);
  const { state = "open", stateReason = state === "closed" ? "completed" : null } = seed;
  const issue = register<Issue>(world, {
    type: "Issue",
    ...conversation(world, repo, seed, "Issue", MAINTAINER),
    state,
    stateReason: stateReason && (stateReason.toLowerCase() as StateReason),
    blockedBy: [],
    blocking: [],
    parent: null,
    subIssues: [],
    pinned: false,
    closedBy: [],
  });
  file(world, issue, seed);
  for (const blocker of blockers) addBlocker(issue, blocker);
  if (parent) addSubIssue(parent, issue);
  return issue;
}

/** Adds a pull request. */
export function seedPullRequest(world: World, repo: Repo, seed: PullRequestSeed): PullRequest {
  const shared = conversation(world, repo, seed, "Pull request", FLEET);
  const head = seed.head ?? `branch-${shared.number}`;
  const base = seed.base ?? repo.defaultBranch;
  const headSha =
    seed.headSha ?? liveHead({ head, repo }) ?? branchFor({ ...shared, head, base }, seed.files);
  const pull = register<PullRequest>(world, {
    type: "PullRequest",
    ...shared,
    state: seed.state ?? "open",
    draft: seed.draft ?? false,
    draftEvents: [],
    head,
    headSha,
    pushedAt: shared.createdAt,
    base,
    closes: [],
    checks: seed.checks ?? "none",
    conflicts: seed.conflicts ?? false,
    reviews: [],
    threads: [],
    queueEvents: [],
    autoMerge: null,
    mergedWith: null,
    requestedReviewers: [],
    requestedTeams: [],
  });
  followHead(world, pull);
  file(world, pull, seed);
  linkClosedIssues(world, pull);
  if (pull.state === "open") announceHead(world, pull, headSha);
  return pull;
}

/** The tip of a new pull request's branch, which gets one commit on the base if it has none. */
function branchFor(
  pull: Pick<PullRequest, "repo" | "head" | "base" | "author" | "createdAt">,
  files: Files = {},
): string {
  const { repo, base, author, createdAt } = pull;
  const branch = headOwner(pull) === repo.owner ? headBranch(pull) : undefined;
  const pushed = branch && repo.history.tipOf(branch);
  if (pushed) return pushed;
  const sha = repo.history.commit(
    { parents: [tipOf(repo, base)], by: author ?? "ghost", at: createdAt },
    files,
  );
  if (branch) repo.history.moveTip(branch, sha);
  return sha;
}

/** The issue or pull request with a number. Throws if there is none. */
export function requireItem(repo: Repo, number: number): Item {
  const item = repo.items.get(number);
  if (!item) throw new RangeError(`Cannot find #${number} in ${repo.nameWithOwner}`);
  return item;
}

/** The issue given, or the one with that number. Throws if it is not an issue. */
export function requireIssue(repo: Repo, which: number | Issue): Issue {
  const item = typeof which === "number" ? requireItem(repo, which) : which;
  if (item.type !== "Issue")
    throw new RangeError(`Cannot use #${item.number} as an issue: it is a pull request`);
  return item;
}

/** The pull request with a number. Throws if there is none. */
export function requirePullRequest(repo: Repo, number: number): PullRequest {
  const item = requireItem(repo, number);
  if (item.type === "Issue") throw new RangeError(`Cannot use #${number} as a pull request: it is an issue`);
  return item;
}

function conversation(
  world: World,
  repo: Repo,
  seed: IssueSeed | PullRequestSeed,
  noun: string,
  usualAuthor: string,
): Omit<Conversation, "id"> {
  const number = ++repo.lastNumber;
  const { title = `${noun} ${number}`, body = "", author = usualAuthor, state = "open" } = seed;
  const createdAt = seed.createdAt ?? world.clock.now() - DAY_MS;
  return {
    repo,
    number,
    title,
    body,
    author,
    labels: [],
    assignees: [...(seed.assignees ?? [])],
    comments: [],
    createdAt,
    updatedAt: createdAt,
    closedAt: state === "open" ? null : createdAt,
    edits: [],
    labelEvents: [],
    renames: [],
    past: [],
  };
}

function file(world: World, item: Item, seed: ConversationSeed): void {
  item.repo.items.set(item.number, item);
  // Strangers cannot label, so the labels an item starts with are the maintainer's doing.
  for (const name of seed.labels ?? []) addLabel(world, item, name, MAINTAINER, item.createdAt);
  for (const comment of seed.comments ?? []) {
    const { body, author = MAINTAINER } = typeof comment === "string" ? { body: comment } : comment;
    addComment(world, item, body, author, item.createdAt);
  }
}
