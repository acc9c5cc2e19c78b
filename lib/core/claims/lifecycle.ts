import {
  blankEntry,
  boardHandOff,
  type Checked,
  type Ending,
  type Entry,
  type Grade,
  isHeld,
  type Lease,
  type Phase,
  type ReworkKind,
  type Usage,
} from "./board.ts";
import { branchOf } from "./ids.ts";

/** How long an intent or a lock outlives its worker's last sign of life. */
export const INTENT_MS = 90_000;

/** What a Claim starts with. */
export type NewLease = Pick<
  Lease,
  "id" | "login" | "host" | "ttl" | "slot" | "managed" | "labels" | "base" | "fork"
> &
  Partial<Pick<Lease, "criteria">>;

/** How failed attempts are treated. Durations are milliseconds. */
export interface AttemptRules {
  readonly attempts: number;
  readonly coolDown: number;
}

/** Something that happens to a Ticket's entry. */
export type Move =
  /** A new lease. `pull` is the open pull request that it continues. */
  | { readonly type: "claim"; readonly lease: NewLease; readonly pull?: number }
  /** The issue shows the Claim. */
  | {
      readonly type: "shown";
      readonly lease: Partial<Pick<Lease, "assigned" | "criteria" | "branch" | "labelId" | "answering">>;
      /** The pull request on record is from before the issue was reopened, so its merge finishes nothing. */
      readonly forgetPull?: boolean;
    }
  /** A new lease is a round of Rework, perhaps after a failed attempt. */
  | { readonly type: "round"; readonly kinds: readonly ReworkKind[]; readonly failure?: string }
  /** The Rework that a new lease was taken for is not due after all, so the delivery stands as it was. */
  | { readonly type: "restore"; readonly entry: Entry }
  | { readonly type: "renew"; readonly ttl?: number }
  | { readonly type: "grade"; readonly grades: Readonly<Record<string, Grade>> }
  /** Its agent has said what it used, in all. */
  | { readonly type: "use"; readonly usage: Usage }
  /** Its pull request is open, and takes the place of its slot. */
  | { readonly type: "pull"; readonly pull: number; readonly branch: string }
  /** Its work is handed in. This also ends a landing that did not merge. */
  | { readonly type: "deliver"; readonly checked?: Checked }
  /** A worker sets about merging it. */
  | { readonly type: "land"; readonly checked: Checked }
  | {
      readonly type: "release";
      readonly failure?: string;
      /** Its attempt failed, and does not count. */
      readonly excused?: boolean;
      readonly pull?: number;
      /** A Claim that was cut short had got as far as its assignee. */
      readonly assigned?: boolean;
    }
  | { readonly type: "hand-off"; readonly reason: string; readonly pull?: number }
  /** The Hand-off that has just begun also closes its pull request. */
  | { readonly type: "make-room"; readonly pull: number }
  /** Its pull request was merged. */
  | { readonly type: "merge" }
  /** A person closed, relabelled or reassigned the issue. `pull` is still open, for a later Claim to continue. */
  | { readonly type: "withdraw"; readonly pull?: number }
  /** A new worker takes up an intent. */
  | { readonly type: "resume" }
  /** GitHub matches the intent, so the lease is freed. With `handOff`, the board keeps the Ticket for a person, for that reason. */
  | { readonly type: "free"; readonly handOff?: string }
  /** A person gives back a Ticket that the board kept for them. */
  | { readonly type: "hand-back"; readonly answer?: string }
  /** Its issue is closed, so its attempts and grades no longer matter. */
  | { readonly type: "forget" }
  /** Its last failure was not its fault. The fields are as they were before that attempt. */
  | { readonly type: "refund"; readonly attempts: number; readonly lastFailure?: string };

/** Who makes a move, and when. */
export interface Mover {
  readonly worker: string;
  readonly now: number;
  readonly rules: AttemptRules;
}

/** What each phase comes to, once its intent is carried out. */
export const OUTCOMES: Partial<Record<Phase, Ending>> = {
  delivered: "delivered",
  landing: "merged",
  releasing: "released",
  "handing-off": "handed-off",
  merging: "merged",
  withdrawing: "withdrawn",
};

/** What a Claim in `phase` has come to so far. A landing may yet come to nothing. */
export const outcomeOf = (phase: Phase): Ending | undefined =>
  phase === "landing" ? "delivered" : OUTCOMES[phase];

const AT_WORK: readonly Phase[] = ["held", "delivered", "landing"];
const ENDING: readonly Phase[] = ["releasing", "handing-off", "merging", "withdrawing"];

/** The phases in which each move on a lease is possible. */
const FROM: Record<Exclude<Move["type"], "claim" | "forget" | "refund" | "hand-back">, readonly Phase[]> = {
  shown: ["claiming"],
  round: ["claiming"],
  restore: ["claiming"],
  renew: ["claiming", ...AT_WORK, ...ENDING],
  grade: AT_WORK,
  use: AT_WORK,
  pull: AT_WORK,
  deliver: AT_WORK,
  land: ["delivered", "landing"],
  release: ["claiming", ...AT_WORK],
  "hand-off": ["claiming", ...AT_WORK, "releasing"],
  "make-room": ["handing-off"],
  merge: AT_WORK,
  withdraw: AT_WORK,
  resume: ENDING,
  free: ["claiming", "landing", ...ENDING],
};

/** Whether a Claim is in its holder's hands, rather than starting or ending. */
export const isAtWork = (lease: Lease): boolean => isHeld(lease) || AT_WORK.includes(lease.phase);

/** Whether a Claim is on its way out. */
export const isEnding = ({ phase }: Lease): boolean => ENDING.includes(phase);

/** Whether a worker is changing GitHub to match the lease. */
export const isIntent = ({ phase }: Lease): boolean => phase !== "held" && phase !== "delivered";

/** How long a lease lasts from a renewal, in the phase that it is in. */
export const spanOf = (lease: Lease): number =>
  isIntent(lease) && !isHeld(lease) ? Math.min(INTENT_MS, lease.ttl) : lease.ttl;

/** `lease`, lasting from `now`. */
const renewed = (lease: Lease, now: number): Lease => ({ ...lease, expiresAt: now + spanOf(lease) });

/** `entry` under a new lease. It keeps its history, unless a person has had the Ticket since. */
function claimed(entry: Entry, move: Move & { type: "claim" }, { worker, now }: Mover): Entry {
  const { assigned = false, branch = branchOf(entry.number), labelId } = entry.lease ?? {};
  // A Claim that was never recorded as shown may have left an assignee, which is known only by its time.
  const since = entry.lease?.phase === "claiming" ? entry.lease.since : now;
  const fresh = { phase: "claiming", worker, since, expiresAt: now } as const;
  // A pull request stays aimed where it is, whichever Run continues it.
  const base = move.lease.base ?? entry.lease?.base;
  // Its work stays in its fork, even once the fleet may push to the Ticket's repository.
  const fork = entry.lease?.fork ?? move.lease.fork;
  const formerLogin = [entry.lease?.formerLogin, entry.lease?.login].find(
    (login) => login !== undefined && login !== move.lease.login,
  );
  const inherited = {
    assigned,
    branch,
    labelId,
    base,
    ...(fork && { fork }),
    ...(formerLogin && { formerLogin }),
  };
  return {
    ...(entry.handedOff ? blankEntry(entry) : entry),
    pull: move.pull ?? entry.pull,
    lease: renewed({ criteria: [], ...move.lease, ...fresh, ...inherited }, now),
  };
}

/** The state machine: `entry` after `move`, or unchanged if its phase forbids that move. */
export function advance(entry: Entry, move: Move, mover: Mover): Entry {
  const { worker, now, rules } = mover;
  const { lease } = entry;
  if (move.type === "claim") return claimed(entry, move, mover);
  if (move.type === "forget") return lease ? entry : blankEntry(entry);
  if (move.type === "hand-back") {
    const reason = boardHandOff(entry);
    if (reason === undefined) return entry;
    return { ...blankEntry(entry), pull: entry.pull, handOff: { reason, answer: move.answer } };
  }
  if (move.type === "refund") {
    const { attempts, lastFailure } = move;
    return entry.attempts === attempts + 1 && !entry.refunded
      ? { ...entry, attempts, lastFailure, coolsUntil: undefined, refunded: true }
      : entry;
  }
  if (
    !lease ||
    !FROM[move.type].some((phase) => phase === lease.phase || (phase === "held" && isHeld(lease)))
  )
    return entry;

  const withLease = (change: Partial<Lease>) => ({ ...entry, lease: renewed({ ...lease, ...change }, now) });
  const intend = (phase: Phase, change: Partial<Lease> = {}) =>
    withLease({ phase, worker, slot: false, ...change });

  switch (move.type) {
    case "shown": {
      // A Run's lease has had its whole life from the start.
      const { formerLogin: _, ...own } = lease;
      const shown = { ...own, ...move.lease, phase: "held" } as const;
      return {
        ...entry,
        lease: lease.managed ? shown : renewed(shown, now),
        pull: move.forgetPull ? undefined : entry.pull,
      };
    }
    case "round": {
      const { kinds, failure } = move;
      // A person who asks for another round gives it a fresh start.
      const before = kinds.includes("requested")
        ? { ...entry, attempts: 0, rounds: 0, lastFailure: undefined }
        : entry;
      const failed = failure !== undefined && { attempts: before.attempts + 1, lastFailure: failure };
      return { ...before, ...failed, rounds: (before.rounds ?? 0) + 1, lease: { ...lease, rework: kinds } };
    }
    case "restore":
      return move.entry;
    case "renew":
      return withLease({ ttl: move.ttl ?? lease.ttl });
    case "grade":
      return { ...entry, grades: { ...entry.grades, ...move.grades } };
    case "use":
      return { ...entry, lease: { ...lease, usage: move.usage } };
    case "pull":
      return { ...entry, pull: move.pull, lease: { ...lease, branch: move.branch, slot: false } };
    case "deliver": {
      const delivered = withLease({
        phase: "delivered",
        slot: false,
        checked: move.checked ?? lease.checked,
      });
      return lease.answering ? { ...delivered, answered: lease.answering } : delivered;
    }
    case "land":
      return intend("landing", { checked: move.checked });
    case "release": {
      const assigned = lease.assigned || Boolean(move.assigned);
      const failedAt = entry.failedAt ?? now;
      if (move.failure === undefined)
        return { ...intend("releasing", { assigned }), pull: move.pull, ...(move.excused && { failedAt }) };
      const attempts = entry.attempts + 1;
      const failed = { attempts, failedAt, lastFailure: move.failure, pull: move.pull };
      const reason = `Attempt ${attempts} of ${rules.attempts} failed: ${move.failure}`;
      return attempts < rules.attempts
        ? { ...intend("releasing", { assigned }), ...failed, coolsUntil: now + rules.coolDown }
        : { ...intend("handing-off", { assigned, reason }), ...failed };
    }
    case "hand-off":
      return { ...intend("handing-off", { reason: move.reason }), pull: move.pull };
    case "make-room":
      return { ...entry, lease: { ...lease, closes: move.pull } };
    case "merge":
      return intend("merging");
    case "withdraw":
      return { ...intend("withdrawing"), pull: move.pull };
    case "resume":
      return intend(lease.phase);
    case "free": {
      const outcome = OUTCOMES[lease.phase];
      if (move.handOff !== undefined) {
        const pull = outcome === "merged" ? undefined : entry.pull;
        return { ...entry, lease: undefined, pull, handedOff: true, handOff: { reason: move.handOff } };
      }
      if (outcome === "withdrawn" && entry.pull !== undefined)
        return { ...blankEntry(entry), pull: entry.pull };
      if (outcome === "merged" || outcome === "withdrawn") return blankEntry(entry);
      return {
        ...entry,
        lease: undefined,
        handedOff: outcome === "handed-off" || undefined,
        ...(outcome === "handed-off" && entry.handOff && { handOff: undefined }),
      };
    }
  }
}
