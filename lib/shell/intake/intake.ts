import type { Pause, TicketKey } from "../../core/claims/board.ts";
import { describePause, type Paused, pausedOf } from "../../core/claims/pause.ts";
import type { Gate } from "../../core/gate/gate.ts";
import { labelOfLane } from "../../core/gate/lanes.ts";
import { nextDueMs } from "../../core/tickets/frontier.ts";
import { idleRestMs } from "../../core/watching/allowance.ts";
import { freedBy } from "../../core/watching/candidates.ts";
import { awaitResume, createWatch, UNSEEN_CHANGE_MS } from "../board/watch.ts";
import type { Taken } from "../claims/claim.ts";
import { type SweepReport, sweep } from "../claims/sweep.ts";
import type { Context } from "../context.ts";
import { requireOpenLane } from "../gate/lanes.ts";
import { gate } from "../gate/queue.ts";
import { awaitRoom } from "../pace/room.ts";
import { NO_SURVEY, type Survey, sizeOf, surveyBest, surveyTickets } from "../tickets/frontier.ts";
import { allEnded } from "../waiting.ts";
import { createMemory } from "./memory.ts";
import { leaseBest, showClaim, type Terms } from "./take.ts";

/** A large Frontier costs more to read, so it is read less often: a waiter spends at most about 1,000 points an hour. */
const REST_PER_CANDIDATE_MS = 150;

const SPREAD_MS = 30_000;

const restMs = (survey: Survey) => sizeOf(survey) * REST_PER_CANDIDATE_MS;

/** What `next` or a Run wants taken. */
export interface Demand extends Omit<Terms, "label"> {
  readonly lane: string;
  /** The label that narrows it to one kind of Ticket. */
  readonly only?: string;
  /** Whether it will wait for a change when there is nothing to take. */
  readonly waits: boolean;
  /** The only Tickets to take, if there are any. */
  named(): Promise<readonly number[]>;
  /** How many more it wants now. */
  room(): number;
  /** The Tickets that it looks after itself, or cannot work on. */
  except?(): readonly number[];
  /** Whether its Claims must hold slots even in an internal Lane. */
  needsSlots?(): boolean;
  onTaken(taken: Taken): void;
  onSwept?(swept: SweepReport["swept"]): void;
  onGate?(gate: Gate): void;
  /** Hears of the issues that have closed lately, which may have blocked Tickets elsewhere. */
  onClosed?(tickets: readonly TicketKey[]): void;
}

/** The way from the Frontier to Claims. */
export interface Intake {
  /** The Frontier as last read, less what has been taken since. */
  readonly left: Survey;
  /** The Gate, if it is what ended the last taking. */
  readonly closed: Gate | undefined;
  /** The pause, if the last taking met one. */
  readonly paused: Paused | undefined;
  /** In a dry run, the Ticket that would have been claimed. */
  readonly wouldTake: number | undefined;
  /** Sweeps, reads the Frontier, and claims Tickets while there is room. */
  take(): Promise<void>;
  /** Has the next taking look at every delivered pull request afresh, and at `number` once the asker has let go of it. */
  expectRework(number?: number): void;
  /** Has the next taking read the Frontier afresh before it finds it empty, as the asker's own work has ended. */
  expectUnblocked(): void;
  /** Has the next taking read again whatever waited for `closed` in another repository, and says whether anything did. */
  unblock(closed: readonly TicketKey[]): boolean;
  /** Reads whatever of the Frontier, or of a closed Gate, is still unread. */
  readAll(): Promise<void>;
  /** Resolves when taking is worth another try. */
  change(signal?: AbortSignal): Promise<void>;
}

/** Creates the {@link Intake} of one `next` or one Run, in one repository. */
export function createIntake(context: Context, demand: Demand): Intake {
  const { clock, config } = context;
  const { lane, dryRun } = demand;
  const repo = context.repo();
  const board = context.boardOf(repo);
  const terms = { ...demand, label: labelOfLane(config.lanes, lane) };
  const watch = createWatch(context);
  const memory = demand.waits ? createMemory(context, demand.only) : undefined;
  const except = () => demand.except?.() ?? [];
  let survey = NO_SURVEY;
  let goodUntil = Number.NEGATIVE_INFINITY;
  let closed: Gate | undefined;
  /** Whether `closed` is an earlier count, which is known only to be still full. */
  let recalled = false;
  let mayBeUnblocked = false;
  let wouldTake: number | undefined;
  let pause: Pause | undefined;

  /** Whoever waits is told when a pause begins and ends. */
  function notePause(latest: Pause | undefined): void {
    if (demand.waits && latest?.at !== pause?.at)
      context.emit({ type: "notice", message: `the fleet is ${latest ? describePause(latest) : "resumed"}` });
    pause = latest;
  }

  /** Returns what a survey that follows should know. What was given back is read directly, as listings lag. */
  async function sweepFirst() {
    const seen = await board.read(context);
    notePause(seen.state.pause);
    const options = { dryRun, except: except(), seen };
    const { swept } = await (memory ? memory.sweep(options) : sweep(context, options));
    demand.onSwept?.(swept);
    const unlisted = swept.filter(({ outcome }) => outcome === "released").map(({ number }) => number);
    const latest = swept.length > 0 ? await board.read(context) : seen;
    const reworks = await memory?.reworks(latest, except());
    return { unlisted, label: terms.label, only: demand.only, seen: latest, reworks };
  }

  async function read({ all }: { all: boolean }): Promise<void> {
    const named = await demand.named();
    const known = await sweepFirst();
    survey = await (all || named.length > 0
      ? surveyTickets(context, named, known)
      : surveyBest(context, known, memory?.candidates));
    goodUntil = clock.now() + restMs(survey);
  }

  /** Claims from the last survey while there is room, and says whether it took anything. */
  async function fill(): Promise<boolean> {
    let took = false;
    const wasClosed = closed;
    closed = undefined;
    for (;;) {
      const tickets = survey.frontier.filter(({ number }) => !except().includes(number));
      const numbers = tickets.map(({ number }) => number);
      if (pause || tickets.length === 0 || demand.room() === 0) return took;
      const needSlots = tickets.every(({ rework }) => !rework);
      recalled = Boolean(wasClosed && needSlots && memory?.wouldRefuse(numbers, await board.read(context)));
      if (recalled) {
        closed ??= wasClosed;
        return took;
      }
      const most = dryRun ? 1 : await awaitRoom(context, demand);
      const slots = terms.label === undefined || Boolean(demand.needsSlots?.());
      const wanted = tickets.map((ticket) => ({ ...ticket, repo }));
      const { leasings, gate, refused, skew } = await leaseBest(context, wanted, { ...terms, most, slots });
      if (gate) demand.onGate?.(gate);
      closed = refused ? gate : undefined;
      memory?.noteRefusal(closed, numbers, clock.now() + skew);
      if (leasings.length === 0 && !refused) notePause((await board.read(context)).state.pause);
      if (dryRun) wouldTake = leasings[0]?.entry.number;
      if (dryRun || leasings.length === 0) return took;

      const show = async (leasing: (typeof leasings)[number]) => {
        const { number } = leasing.entry;
        const result = await showClaim(context, leasing, {
          ...terms,
          skew,
          surveyed: survey.subjects.get(number),
        });
        memory?.candidates.forget(number);
        if (leasing.before.lease) memory?.forgetReworks();
        if (result && "handedOff" in result) {
          demand.onSwept?.([{ number, outcome: "handed-off" }]);
          survey = { ...survey, frontier: survey.frontier.filter((other) => other.number !== number) };
          return false;
        }
        const skipped = result && "reason" in result ? [...survey.skipped, result] : survey.skipped;
        if (result)
          survey = {
            ...survey,
            skipped,
            frontier: survey.frontier.filter((other) => other.number !== number),
          };
        if (!result || "reason" in result) return false;
        demand.onTaken(result);
        return true;
      };
      const shown = await allEnded(leasings.map(show));
      took ||= shown.includes(true);
      if (refused && !shown.includes(false)) return took;
    }
  }

  return {
    get left() {
      return survey;
    },
    get closed() {
      return closed;
    },
    get paused() {
      return pause && pausedOf(pause);
    },
    get wouldTake() {
      return wouldTake;
    },

    async take() {
      if (memory) {
        const activity = await watch.mark();
        memory.hear(activity, survey);
        demand.onClosed?.(activity.updates.filter(({ open }) => !open));
      }
      await requireOpenLane(context, lane);
      // A large Frontier is dear to read, and each Ticket is assessed afresh at its Claim anyway.
      if (clock.now() < goodUntil) await fill();
      if (demand.room() === 0) return;

      const ownWorkEnded = mayBeUnblocked;
      mayBeUnblocked = false;
      await read({ all: Boolean(dryRun && demand.managed) });
      // The activity may not show yet what that work unblocked, and a Run that finds nothing ends.
      if (memory && ownWorkEnded && survey.frontier.length === 0) {
        memory.forgetCandidates();
        await read({ all: false });
      }
      // A shortlist may run out. If rivals took all of it, another would go the same way.
      for (
        let took = await fill();
        !dryRun && demand.room() > 0 && !closed && !pause && survey.unread > 0;
        took = await fill()
      )
        await read({ all: !took });
    },

    expectRework(number) {
      memory?.forgetReworks();
      if (number !== undefined) memory?.expectRework(number);
      goodUntil = Number.NEGATIVE_INFINITY;
    },

    expectUnblocked() {
      mayBeUnblocked = true;
    },

    unblock(closed) {
      const freed = freedBy(closed, [...survey.subjects.values()]);
      for (const number of freed) memory?.candidates.forget(number);
      return freed.length > 0;
    },

    async readAll() {
      if (survey.unread > 0) await read({ all: true });
      if (closed && recalled)
        closed = await gate(context).then((counted) => (counted.open ? undefined : counted));
    },

    async change(signal = context.signal) {
      if (pause) {
        // Sweeps go on during a pause.
        await awaitResume({ ...context, signal }, clock.now() + UNSEEN_CHANGE_MS);
        return;
      }
      const { platform } = context;
      // Spread out, so that watchers who wait for the same moment do not all read, and race, at once.
      const idleMs = idleRestMs(platform.allowances(), platform.now());
      const spreadMs = idleMs > 0 ? context.random() * SPREAD_MS : 0;
      const dueMs = Math.min(
        nextDueMs(survey.skipped, platform.now()) ?? Infinity,
        memory?.dueMs ?? Infinity,
      );
      await watch.change({
        restMs: Math.max(restMs(survey), idleMs + spreadMs),
        dueMs: dueMs + spreadMs,
        signal,
      });
    },
  };
}
