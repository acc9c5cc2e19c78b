import { readFileSync } from "node:fs";
import { EMPTY_BOARD } from "../../lib/core/claims/board.ts";
import { reconcile } from "../../lib/core/claims/reconcile.ts";
import { LABEL_ROLES } from "../../lib/core/tickets/labels.ts";
import { handOffNotice } from "../../lib/core/tickets/notices.ts";
import { readIssue } from "../../lib/core/tickets/reading.ts";

export const REPO = "acme/shop";
export const INSIDER = { login: "ann", insider: true };
export const STRANGER = { login: "eve", insider: false };
export const GHOST = { login: undefined, insider: false };

export const labels = Object.fromEntries(LABEL_ROLES.map((role) => [role, role]));
export const policy = { repo: REPO, me: "fleet", labels, priority: [], trust: [], settleMs: 0 };

/** An open issue as a link shows it. */
export const link = (number, more) => ({
  id: `I${number}`,
  repo: REPO,
  number,
  title: `Ticket ${number}`,
  open: true,
  notPlanned: false,
  ...more,
});

/** Issue 12, which can be taken. */
export const issue = ({ number = 12, ...more } = {}) => ({
  ...link(number),
  kind: "issue",
  url: `https://github.com/${REPO}/issues/${number}`,
  body: "- [ ] adds up",
  author: INSIDER,
  createdAt: 0,
  labels: ["ready-for-agent"],
  assignees: [],
  assigneeIds: {},
  edited: false,
  reopened: false,
  comments: [],
  subIssues: 0,
  blockers: [],
  hiddenBlockers: 0,
  pullRequests: [],
  ...more,
});

/** An {@link issue} with its reading. */
export function subject({ standing, referents = [], ...fields } = {}) {
  const own = issue(fields);
  return {
    issue: own,
    reading: readIssue(own, policy),
    referents: new Map(referents.map((referent) => [referent.number, referent])),
    ...(standing && { standing }),
  };
}

export const comment = (body, author = INSIDER, id = "c1") => ({ id, url: `issue#${id}`, author, body });

/** The fleet's open pull request 40. */
export const pull = (more) => ({
  repo: REPO,
  number: 40,
  url: "pull/40",
  state: "open",
  author: "fleet",
  insider: true,
  branch: "topic",
  ...more,
});

/** A Claim on issue 12, held until 10,000. */
export const lease = (more) => ({
  id: "12-abc",
  phase: "held",
  worker: "w1",
  login: "fleet",
  since: 0,
  expiresAt: 10_000,
  ttl: 600_000,
  assigned: true,
  criteria: [],
  branch: "fleetgate/12",
  slot: true,
  managed: false,
  ...more,
});

export const entry = (more) => ({ repo: REPO, number: 12, attempts: 0, grades: {}, touchedAt: 0, ...more });

/** `value` as it would be stored or printed: without its undefined properties. */
export const stored = (value) => (value === undefined ? value : JSON.parse(JSON.stringify(value)));

/** What `run` throws, as the command line reports it; nothing if it returns. */
export function refusal(run) {
  try {
    run();
  } catch ({ code, message, fix }) {
    return [code, message, fix];
  }
}

/** A file of test/fixtures/expected. */
export const expected = (name) => readFileSync(`test/fixtures/expected/${name}`, "utf8");

/** Asserts that `run(input)` is `wanted`, for each `[input, wanted]` of `rows`. */
export function table(t, run, rows) {
  for (const [input, wanted] of rows) t.strictSame(stored(run(input)), wanted, JSON.stringify(input));
}

export const boardOf = (...entries) => ({ ...EMPTY_BOARD, entries });

export const attemptRules = { attempts: 3, coolDown: 700 };

/** A {@link subject} that shows the fleet's Claim. */
export const claimedSubject = (more) => subject({ labels: ["in-progress"], assignees: ["fleet"], ...more });

/** A pull request that may be merged. */
export const mergeability = (more) => ({
  node: "PR40",
  state: "open",
  draft: false,
  madeDraft: false,
  sha: "a",
  headAt: 0,
  base: "main",
  baseSha: "m",
  defaultBranch: "main",
  checks: { rollup: "success" },
  baseChecks: { rollup: "success" },
  merge: "possible",
  needsApproval: false,
  feedback: [],
  queue: "none",
  ...more,
});

/** The checks of a commit. Each run is written as `name:state`, or `name:state:source`. */
export const checksOf = (rollup, ...runs) => ({
  rollup,
  runs: runs
    .map((run) => run.split(":"))
    .map(([name, state, source, trigger]) => ({ name, state, source, trigger })),
});

export const changesBy = (author = INSIDER, id = "R1") => ({ id, kind: "changes", author });
export const threadBy = (author = INSIDER, id = "T1") => ({ id, kind: "thread", author });

export const claimPolicy = { ...policy, ...attemptRules, rounds: 5, checks: [], landTimeoutMs: 1_800_000 };

/** The commit that {@link mergeability} shows. */
export const checked = { sha: "a", at: 0, land: true };

/**
 * What `reconcile` tells worker w2 at 5,000. `own` changes the {@link lease}, `history` the {@link entry}, `seen` the
 * {@link claimedSubject}, `pr` the {@link pull} and `merge` the {@link mergeability}. `null` is no lease, or no issue.
 */
export function decide({ own, history, seen, pr, merge, branch, reached, settings, ...asked } = {}) {
  const observed = {
    subject: seen === null ? undefined : claimedSubject(seen),
    pull: pr && pull(pr),
    mergeability: merge && mergeability(merge),
    branch,
    reached,
  };
  const found = entry({ lease: own === null ? undefined : lease(own), ...history });
  return reconcile(
    { entry: found, observed, worker: "w2", sent: [], now: 5000, ...asked },
    { ...claimPolicy, ...settings },
  );
}

/** A decision, less the entry that follows from its moves and the state that it found. */
export function choice(situation) {
  const { entry: _, state: __, ...rest } = decide(situation);
  return rest;
}

/** The lease fields of an intent of the worker that {@link decide} asks for, far from lapsing. */
export const intent = (phase, more) => ({ phase, worker: "w2", expiresAt: 95_000, ...more });

/** Moves that have only a type may be given by it. */
export const moves = (...list) => list.map((move) => (typeof move === "string" ? { type: move } : move));

export const changeIssue = (change, more = false) => ({ type: "change-issue", change, more });

const LEAVE = { removeLabel: "in-progress", unassign: "fleet" };

/** The choices that end a Claim by `list`, each with the first effect that follows. */
export const ends = {
  released: (...list) => ({
    moves: moves(...list),
    outcome: "released",
    effect: changeIssue({ ...LEAVE, addLabel: "ready-for-agent" }),
  }),
  handedOff: (reason, ...list) => ({
    moves: moves(...list),
    outcome: "handed-off",
    effect: { type: "comment", requestId: "hand-off/12-abc", body: handOffNotice(reason) },
  }),
  merged: (...list) => ({
    moves: moves(...list),
    outcome: "merged",
    effect: changeIssue({ removeLabel: "in-progress", close: true }),
  }),
  /** Of a closed issue. */
  withdrawn: (...list) => ({
    moves: moves(...list),
    outcome: "withdrawn",
    effect: changeIssue({ removeLabel: "in-progress" }),
  }),
};

/** Like {@link table}, for the {@link choice} in each situation of `rows`, laid over `base`. */
export const choices = (t, base, rows) =>
  table(
    t,
    (more) => choice({ ...base, ...more, own: more.own === null ? null : { ...base.own, ...more.own } }),
    rows,
  );
