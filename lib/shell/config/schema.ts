import * as v from "valibot";
import { GATE_MODES } from "../../core/gate/admission.ts";
import { HARD_GATES, INTERNAL_LANES } from "../../core/gate/lanes.ts";
import { DEFAULT_PACE } from "../../core/pace/ledger.ts";
import { LIMIT_PATTERN } from "../../core/run/limit.ts";
import { MERGE_METHODS } from "../../core/strokes/op.ts";
import { LABEL_ROLES, LABELS } from "../../core/tickets/labels.ts";
import { MINUTE_MS } from "../../core/time.ts";
import { choice, duration, list, matching, object, repository, trimmedName, whole } from "../validate.ts";

/** A key with its default and the line that editors show for it. */
function key<const Schema extends v.GenericSchema, const Default extends v.InferInput<Schema>>(
  schema: Schema,
  fallback: Default,
  description: string,
) {
  return v.pipe(v.optional(schema, fallback), v.description(description));
}

const named = <const Key extends v.GenericSchema<string>, const Value extends v.GenericSchema>(
  key: Key,
  value: Value,
) => v.record(key, value, "Write an object, in { }.");

const labelKeys = Object.fromEntries(
  LABEL_ROLES.map((role) => [role, key(trimmedName, role, LABELS[role].description)]),
);

const labels = v.pipe(
  object(labelKeys as Record<keyof typeof LABELS, (typeof labelKeys)[string]>),
  v.check(
    (names) => new Set(Object.values(names).map((name) => name.toLowerCase())).size === LABEL_ROLES.length,
    "Give each label a name of its own.",
  ),
);

const STORES = 'Write "github", "github:OWNER/REPO", "file", "memory" or a redis:// URL.';
const store = v.pipe(
  v.string(STORES),
  v.transform((text) => text.trim().replace(/^\w+/, (kind) => kind.toLowerCase())),
  v.regex(/^(github(:[\w-]+\/[\w.-]+)?|file|memory|rediss?:\/\/\S+)$/, STORES),
);

const pace = object({
  gap: key(duration, `${DEFAULT_PACE.gap / 1000}s`, "The least time between two writes."),
  batchGap: key(
    duration,
    `${DEFAULT_PACE.batchGap / 1000}s`,
    "The least time between two writes of a batch.",
  ),
  batchThreshold: key(
    whole(2, 1000),
    DEFAULT_PACE.batchThreshold,
    "How many content-creating writes make a batch.",
  ),
  hourly: key(whole(1), DEFAULT_PACE.hourly, "The most writes in any rolling hour."),
  maxWait: key(
    duration,
    `${DEFAULT_PACE.maxWait / MINUTE_MS}m`,
    "A write that would wait longer is refused.",
  ),
  lag: key(duration, "30s", "How long a write whose reply was lost is looked for before it is sent again."),
});

/** How long a Claim lasts. GitHub's clock has whole seconds. */
export const ttlSchema = v.pipe(duration, v.minValue(1000, 'Write at least "1s".'));

const claims = object({
  ttl: key(ttlSchema, "2h", "How long a Claim lasts unless it is renewed."),
  settle: key(
    duration,
    "30s",
    "How long a new issue's links, or a pull request's checks, may take to appear.",
  ),
  attempts: key(whole(1, 100), 3, "Failed attempts before a Ticket goes to a human."),
  rounds: key(whole(0, 100), 5, "Rounds of Rework on one pull request before its Ticket goes to a human."),
  coolDown: key(duration, "10m", "How long a Ticket rests after a failed attempt."),
});

const gate = object({
  mode: key(choice(GATE_MODES), "enforce", "Refuse, only say what would be refused, or neither."),
  cap: key(whole(0), 5, "The most open pull requests in a repository's queue."),
  authors: key(list(trimmedName), ["@me"], 'Whose pull requests are the queue; "*" is everyone.'),
  caps: key(named(repository, whole(0)), {}, "A cap for each OWNER/REPO that has its own."),
  shared: v.pipe(
    v.optional(object({ repos: list(repository), cap: whole(0) })),
    v.description("One more cap, on several repositories together: { repos, cap }."),
  ),
});

const word = matching(/^[a-z][a-z\d_-]*$/, "Write a name in lower-case letters, digits and -.");
const hardGate = object({ signal: word, threshold: whole(0), closes: list(word) });

const lanes = v.pipe(
  object({
    scores: key(
      named(word, v.number("Write a number.")),
      {},
      "Each Lane's score; the best open one is picked. Others score 0.",
    ),
    internal: key(list(word), [...INTERNAL_LANES], "Lanes that need no slot, and that no hard gate closes."),
    labels: key(
      named(word, trimmedName),
      {},
      "The label that a Ticket needs to be taken in an internal Lane, if not the Lane's name.",
    ),
    gates: key(
      named(word, hardGate),
      {},
      "Hard gates by name, beside or in place of the built-in two: { signal, threshold, closes }.",
    ),
    signals: key(
      named(word, object({ label: trimmedName })),
      {},
      "Signals that count the open issues with a label: { label }.",
    ),
  }),
  v.transform((lanes) => ({ ...lanes, gates: { ...HARD_GATES, ...lanes.gates } })),
);

/** One that matches an empty line would match every failure. */
function isUsablePattern(text: string): boolean {
  try {
    return !new RegExp(text).test("");
  } catch {
    return false;
  }
}

const run = object({
  setup: v.pipe(
    v.optional(trimmedName),
    v.description("A shell command that a Run starts in each new worktree, such as npm ci."),
  ),
  test: v.pipe(
    v.optional(trimmedName),
    v.description("A shell command that the agent's commit must pass before verify, such as npm test."),
  ),
  base: v.pipe(
    v.optional(trimmedName),
    v.description("The branch that a Run starts from and lands on. Without it, the default branch."),
  ),
  checks: key(list(trimmedName), [], "The names of checks that must appear and pass before --land merges."),
  timeout: key(duration, "60m", "The longest that an agent, the test or verify may take over one attempt."),
  landTimeout: key(
    duration,
    "30m",
    "How long --land waits for checks before it leaves a pull request for review.",
  ),
  limitPattern: key(
    v.pipe(
      trimmedName,
      v.check(isUsablePattern, "Write a regular expression that does not match empty text."),
    ),
    LIMIT_PATTERN,
    "A regular expression. A failed agent whose last output matches it is at its usage limit, and loses no attempt.",
  ),
  mergeMethod: v.pipe(
    v.optional(choice(MERGE_METHODS)),
    v.description(
      "How --land merges: squash, merge or rebase. Without it, the first that the repository allows.",
    ),
  ),
});

/** The format of `fleetgate.json`. */
export const configSchema = object({
  $schema: v.optional(v.string()),
  version: v.optional(v.literal(1, "This fleetgate reads version 1. Upgrade fleetgate.")),
  store: key(store, "github", "Where leases are kept."),
  labels: key(labels, {}, "What the pipeline's labels are called here."),
  priority: key(list(trimmedName), [], "Labels that put a Ticket first, most urgent first."),
  trust: key(list(trimmedName), [], 'Logins whose comments count, beside insiders; "*" is everyone.'),
  repos: key(
    named(repository, trimmedName),
    {},
    "The folder of each OWNER/REPO's checkout, from this file's.",
  ),
  dashboard: key(
    v.boolean("Write true or false."),
    false,
    "Keep a pinned issue that shows the fleet, and can pause it.",
  ),
  pace: key(pace, {}, "How fast the fleet writes."),
  claims: key(claims, {}, "How Tickets are held."),
  gate: key(gate, {}, "How many pull requests may be open."),
  lanes: key(lanes, {}, "Which kinds of work are open."),
  run: key(run, {}, "How a Run treats each Ticket."),
});

/** Settings with every default filled in, and durations in milliseconds. */
export type Config = v.InferOutput<typeof configSchema>;
