import {
  type Board,
  type Entry,
  isDelivered,
  isLeased,
  type Leased,
  resumable,
} from "../../core/claims/board.ts";
import type { Gate } from "../../core/gate/gate.ts";
import { MINUTE_MS } from "../../core/time.ts";
import { type Activity, newsIn, type Update } from "../../core/watching/activity.ts";
import { type Counted, isStillFull } from "../../core/watching/full-gate.ts";
import { hasLapsed, suspicionOf } from "../../core/watching/suspects.ts";
import { UNSEEN_CHANGE_MS } from "../board/watch.ts";
import { type SweepOptions, type SweepReport, sweep } from "../claims/sweep.ts";
import type { Context } from "../context.ts";
import { deliveredOn, type Reworks, readReworks } from "../issues/reworks.ts";
import type { AsOf } from "../records/record.ts";
import { FEW_CANDIDATES, type KeptCandidates, keepCandidates } from "../tickets/candidates.ts";
import { type Survey, sizeOf } from "../tickets/frontier.ts";

/** Nothing is taken on trust for longer. A deleted issue, for one, shows in no activity. */
const TRUSTED_MS = 30 * MINUTE_MS;

/** What an Intake that waits keeps between takings, so that it reads only what has changed. */
export interface Memory {
  readonly candidates: KeptCandidates;
  /** How long until it looks for changes that no activity shows. */
  readonly dueMs: number;
  /** Forgets whatever `activity`, or the time, has put in doubt. `last` is the latest survey. */
  hear(activity: Activity, last: Survey): void;
  /** Has the next survey read every Candidate afresh. */
  forgetCandidates(): void;
  /** Sweeps the entries that have lapsed, or that seem to have ended on GitHub. */
  sweep(options: SweepOptions & { seen: AsOf<Board> }): Promise<SweepReport>;
  /** The Rework among delivered Tickets, less `except`. It is read again when a pull request changes, or time passes. */
  reworks(board: AsOf<Board>, except: readonly number[]): Promise<Reworks>;
  /** Has the next survey read every delivered pull request afresh. */
  forgetReworks(): void;
  /** Has the Rework read again as soon as this Ticket is no longer excepted, whatever is read before then. */
  expectRework(number: number): void;
  /** Notes the Gate that turned away all of `numbers`, or that none did. `now` is the store's time. */
  noteRefusal(gate: Gate | undefined, numbers: readonly number[], now: number): void;
  /** Whether the Gate would certainly turn all of `numbers` away again. */
  wouldRefuse(numbers: readonly number[], board: AsOf<Board>): boolean;
}

/** Creates a {@link Memory} of the call's repository, for an asker who may want `only` one label. */
export function createMemory(context: Context, only?: string): Memory {
  const { clock, config } = context;
  let candidates = keepCandidates(context, only);
  let seen = new Map<number, Update>();
  let trustedUntil = Number.NEGATIVE_INFINITY;
  let relistAt = 0;
  let refusal: (Counted & { numbers: readonly number[] }) | undefined;
  /** The entries that the next sweep looks at, whatever they seem. */
  let owed: "all" | "delivered" | undefined = "all";
  /** The suspicions that a sweep has looked into, by number. */
  const cleared = new Map<number, string | undefined>();
  /** The Rework as last read, and the state of each delivery that it was read in. */
  let reviewed: { reworks: Reworks; stamps: ReadonlyMap<number, string>; until: number } | undefined;
  const expected = new Set<number>();

  function forgetCandidates(): void {
    candidates = keepCandidates(context, only);
  }

  function startAfresh(): void {
    forgetCandidates();
    seen = new Map();
    cleared.clear();
    refusal = undefined;
    trustedUntil = clock.now() + TRUSTED_MS;
    relistAt = clock.now() + UNSEEN_CHANGE_MS;
  }

  return {
    get candidates() {
      return candidates;
    },
    get dueMs() {
      return Math.min(relistAt, reviewed?.stamps.size ? reviewed.until : relistAt) - clock.now();
    },

    forgetCandidates,

    hear(activity, last) {
      const news = newsIn(activity, seen);
      if (!news || clock.now() >= trustedUntil) {
        owed = news ? (owed ?? "delivered") : "all";
        startAfresh();
      } else if (clock.now() >= relistAt) {
        // With Tickets in hand, a listing can only free one that was skipped; behind a closed Gate, a long one is too dear for that.
        const mayFree = last.skipped.length + last.unread > 0 && (!refusal || sizeOf(last) <= FEW_CANDIDATES);
        if (last.frontier.length === 0 || mayFree) candidates.relist(last.skipped);
        refusal = undefined;
        relistAt = clock.now() + UNSEEN_CHANGE_MS;
      }
      for (const update of activity.updates) seen.set(update.number, update);
      candidates.hear(news ?? [], activity.updates);
      // A new Ticket's links arrive while it settles.
      for (const { number, until } of last.skipped)
        if (until && Date.parse(until) <= context.platform.now()) candidates.forget(number);
    },

    async sweep(options) {
      const suspicions = new Map<number, string | undefined>();
      function only(entry: Entry): boolean {
        if (!isLeased(entry)) return false;
        const { number, lease } = entry;
        const suspicion = suspicionOf(entry, seen, config.labels);
        suspicions.set(number, suspicion);
        if (owed === "all" || (owed && isDelivered(lease))) return true;
        return (
          hasLapsed(lease, options.seen.now) || (suspicion !== undefined && suspicion !== cleared.get(number))
        );
      }
      const report = await sweep(context, { ...options, only });
      owed = undefined;
      for (const [number, suspicion] of suspicions) cleared.set(number, suspicion);
      for (const { number, error } of report.swept) if (error) cleared.delete(number);
      return report;
    },

    async reworks(board, except) {
      const entries = deliveredOn(context, board).filter(({ number }) => !except.includes(number));
      const stamps = new Map(
        entries.map(({ number, lease, pull }) => [number, `${lease.id} ${seen.get(pull ?? 0)?.version}`]),
      );
      // A Run that is landing a pull request sees to its Rework first, so a new one of those is no news.
      const isNews = ({ number, lease }: Leased) => {
        if (expected.has(number)) return true;
        const last = reviewed?.stamps.get(number);
        return last?.startsWith(lease.id)
          ? last !== stamps.get(number) && lease.phase === "delivered"
          : !lease.checked?.land;
      };
      const last = reviewed && clock.now() < reviewed.until && !entries.some(isNews) ? reviewed : undefined;
      for (const { number } of entries) expected.delete(number);
      const isSameDelivery = ([number]: [number, unknown]) =>
        stamps.has(number) && stamps.get(number) === last?.stamps.get(number);
      const reworks = last
        ? new Map([...last.reworks].filter(isSameDelivery))
        : await readReworks(context, board, (number) => stamps.has(number));
      reviewed = { reworks, stamps, until: last?.until ?? clock.now() + UNSEEN_CHANGE_MS };
      return reworks;
    },

    forgetReworks() {
      reviewed = undefined;
    },

    expectRework: (number) => void expected.add(number),

    noteRefusal(gate, numbers, now) {
      refusal = gate && { gate, numbers, at: now };
    },

    wouldRefuse(numbers, { state, now }) {
      // A Ticket that has its pull request needs no slot, so each that may is asked about once.
      const isNew = (number: number) => numbers.includes(number) && !refusal?.numbers.includes(number);
      return (
        refusal !== undefined &&
        !resumable(state, context.repo(), now).some(isNew) &&
        isStillFull(refusal, state, seen, now)
      );
    },
  };
}
