import { FleetgateError } from "../errors.ts";
import { MAX_ISSUE_NUMBER } from "../names.ts";
import { clip } from "../words.ts";
import {
  type Board,
  blankEntry,
  type Entry,
  type Grade,
  isLive,
  type Lease,
  type Phase,
  put,
} from "./board.ts";
import { STEP_MS } from "./locks.ts";

/** What a Claim starts with. */
export type NewLease = Pick<Lease, "id" | "worker" | "login" | "ttl" | "slot" | "managed">;

/** How failed attempts are treated. Durations are milliseconds. */
export interface AttemptRules {
  readonly attempts: number;
  readonly coolDown: number;
}

/** Something that happens to a lease. */
export type Move =
  /** The issue shows the Claim. */
  | {
      readonly type: "shown";
      readonly assigned: boolean;
      readonly criteria: readonly string[];
      readonly branch?: string;
      /** The pull request on record is from before the issue was reopened, so its merge finishes nothing. */
      readonly forgetPull?: boolean;
    }
  | {
      readonly type: "renew";
      readonly ttl?: number;
      /** How long an intent that is kept waiting lasts this time. */
      readonly forMs?: number;
      /** For a renewal in the background: time to add, during which the next ones change nothing. */
      readonly stretch?: number;
    }
  | { readonly type: "grade"; readonly grades: Readonly<Record<string, Grade>> }
  /** Its pull request is open; it is a delivery unless a Run has yet to verify it. */
  | { readonly type: "pull"; readonly pull: number; readonly branch: string; readonly deliver: boolean }
  | {
      readonly type: "release";
      readonly failure?: string;
      readonly pull?: number;
      /** A Claim that was cut short had got as far as its assignee. */
      readonly assigned?: boolean;
    }
  | { readonly type: "hand-off"; readonly reason: string; readonly pull?: number }
  | { readonly type: "merge" }
  /** A human closed, relabelled or reassigned the issue. */
  | { readonly type: "withdraw" }
  /** A new worker takes up an intent. */
  | { readonly type: "resume" }
  /** The issue matches the intent, so the lease is freed. */
  | { readonly type: "free" };

/** What became of a Claim. */
export type Ending = "released" | "handed-off" | "merged" | "withdrawn" | "delivered";

/** What each phase comes to. */
export const ENDINGS: Partial<Record<Phase, Ending>> = {
  releasing: "released",
  "handing-off": "handed-off",
  merging: "merged",
  withdrawing: "withdrawn",
  delivered: "delivered",
};

const AT_WORK: readonly Phase[] = ["held", "delivered"];
const INTENTS: readonly Phase[] = ["releasing", "handing-off", "merging", "withdrawing"];

/** The phases in which each move is possible. */
const FROM: Record<Move["type"], readonly Phase[]> = {
  shown: ["claiming"],
  renew: ["claiming", ...AT_WORK, ...INTENTS],
  grade: AT_WORK,
  pull: AT_WORK,
  release: ["claiming", ...AT_WORK],
  "hand-off": ["claiming", ...AT_WORK],
  merge: AT_WORK,
  withdraw: AT_WORK,
  resume: INTENTS,
  free: ["claiming", ...INTENTS],
};

/** Whether a Claim is in its holder's hands, rather than starting or ending. */
export const isAtWork = ({ phase }: Lease): boolean => AT_WORK.includes(phase);

/** Whether a Claim is on its way out. */
export const isEnding = ({ phase }: Lease): boolean => INTENTS.includes(phase);

/** How long an intent lasts between signs of life. */
export const stepMs = ({ ttl }: Pick<Lease, "ttl">): number => Math.min(STEP_MS, ttl);

/** The branch on which a Ticket's work is expected. It holds nothing of the title, which anyone may edit. */
export const branchOf = (number: number): string => `fleetgate/${number}`;

/** The Ticket's number in a Claim's id. */
export function numberOfClaim(id: string): number {
  const number = Number(/^([1-9]\d*)-[a-z\d]+$/.exec(id)?.[1]);
  if (number <= MAX_ISSUE_NUMBER) return number;
  throw new FleetgateError(
    "invalid-input",
    id ? `"${clip(String(id), 40)}" is not a Claim's id` : "No Claim was named",
    "Give the id that next printed, such as 12-k3f9x2, or set FLEETGATE_CLAIM.",
  );
}

/** The board with a new lease on `entry`'s Ticket, whose history it inherits unless a human has had it since. */
export function claim(board: Board, entry: Entry, lease: NewLease, now: number): Board {
  const history = entry.handedOff ? { ...blankEntry(entry), pull: entry.pull } : entry;
  const { assigned = false, branch = branchOf(entry.number) } = entry.lease ?? {};
  const taken: Lease = {
    ...lease,
    phase: "claiming",
    since: now,
    expiresAt: now + stepMs(lease),
    assigned,
    branch,
    criteria: [],
  };
  return { ...put(board, { ...history, lease: taken }, now), admittedAt: now };
}

/** The state machine: the board after `worker` makes `move` on a lease, or nothing if its phase forbids that. */
export function advance(
  board: Board,
  entry: Entry,
  move: Move,
  worker: string,
  now: number,
  rules: AttemptRules,
): Board | undefined {
  const { lease: stored } = entry;
  if (!stored || !FROM[move.type].includes(stored.phase)) return undefined;
  // While it was lapsed its slot was free, and may have gone to another.
  const lease = {
    ...stored,
    slot: stored.slot && (isLive(stored, now) || board.admittedAt < stored.expiresAt),
  };
  const to = (change: Partial<Lease>, more: Partial<Entry> = {}) =>
    put(board, { ...entry, ...more, lease: { ...lease, ...change } }, now);
  const intend = (phase: Phase, more: Partial<Entry> = {}, reason = lease.reason) =>
    to({ phase, worker, reason, slot: false, expiresAt: now + stepMs(lease) }, more);

  switch (move.type) {
    case "shown":
      return to(
        {
          phase: "held",
          assigned: move.assigned,
          criteria: move.criteria,
          branch: move.branch ?? lease.branch,
          expiresAt: now + lease.ttl,
        },
        move.forgetPull ? { pull: undefined } : {},
      );
    case "renew": {
      const ttl = move.ttl ?? lease.ttl;
      const usual = now + (isAtWork(lease) ? ttl : (move.forMs ?? stepMs(lease)));
      if (move.stretch !== undefined && lease.expiresAt > usual) return board;
      return to({ ttl, expiresAt: usual + (move.stretch ?? 0) });
    }
    case "grade":
      return to({}, { grades: { ...entry.grades, ...move.grades } });
    case "pull":
      return to(
        { phase: move.deliver ? "delivered" : lease.phase, branch: move.branch, slot: false },
        { pull: move.pull },
      );
    case "release": {
      lease.assigned ||= Boolean(move.assigned);
      if (move.failure === undefined) return intend("releasing", { pull: move.pull });
      const attempts = entry.attempts + 1;
      const failed = { attempts, lastFailure: move.failure, pull: move.pull };
      return attempts < rules.attempts
        ? intend("releasing", { ...failed, coolsUntil: now + rules.coolDown })
        : intend("handing-off", failed, `Attempt ${attempts} of ${rules.attempts} failed: ${move.failure}`);
    }
    case "hand-off":
      return intend("handing-off", { pull: move.pull }, move.reason);
    case "merge":
      return intend("merging");
    case "withdraw":
      return intend("withdrawing");
    case "resume":
      return intend(lease.phase);
    case "free": {
      const finished = lease.phase === "merging" || lease.phase === "withdrawing";
      const handedOff = lease.phase === "handing-off" || undefined;
      return put(board, finished ? blankEntry(entry) : { ...entry, lease: undefined, handedOff }, now);
    }
  }
}
