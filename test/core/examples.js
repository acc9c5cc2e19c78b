import { readFileSync } from "node:fs";
import { LABEL_ROLES } from "../../lib/core/tickets/labels.ts";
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
