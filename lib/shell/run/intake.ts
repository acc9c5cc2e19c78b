import { entriesOf, isStranded } from "../../core/claims/board.ts";
import { describeGate, type Gate } from "../../core/gate/verdict.ts";
import { writesToReserve } from "../../core/run/schedule.ts";
import type { Frontier } from "../../core/tickets/frontier.ts";
import { awaitSupply, sweepAndSurvey } from "../claims/supply.ts";
import type { SweepReport } from "../claims/sweep.ts";
import type { Taken, Terms } from "../claims/take.ts";
import { takeFrom } from "../claims/take.ts";
import { createWatch, restMs } from "../claims/watch.ts";
import type { Context, DryRun } from "../context.ts";
import { requireOpenLane } from "../gate/lanes.ts";
import { createAdmission } from "../gate/slots.ts";
import { leasesAreWrites } from "../pace/room.ts";
import { NO_SURVEY } from "../tickets/frontier.ts";
import { postWarnings } from "../tickets/guard.ts";
import { ticketsOf } from "../tickets/specs.ts";

/** What a Run wants taken. */
export interface Demand extends DryRun {
  readonly named: readonly number[];
  readonly lane: string;
  readonly ttl: number;
  /** The Tickets that it holds. */
  held(): number[];
  /** The Tickets that this host cannot work on for now. */
  passedOver(): number[];
  readonly checksOut: boolean;
  hasRoom(): boolean;
  onTaken(taken: Taken): void;
  onSwept(swept: SweepReport["swept"]): void;
}

/** A Run's side of the Frontier. */
export interface Intake {
  /** The Frontier as last read, less what has been taken since. */
  readonly left: Frontier;
  /** The Gate, if it is what ended the last taking. */
  readonly closed: Gate | undefined;
  /** Claims Tickets while there is room, and starts on the Guards' warnings. */
  take(): Promise<void>;
  /** Resolves when taking is worth another try. */
  change(signal: AbortSignal): Promise<void>;
  /** Waits for the warnings under way; or reads what is left unread, and waits for `all` of them. */
  end(all: boolean): Promise<void>;
}

/** Creates the {@link Intake} of one Run. */
export function createIntake(context: Context, demand: Demand): Intake {
  const { named, lane, ttl, dryRun, checksOut } = demand;
  const unwanted = () => [...demand.held(), ...demand.passedOver()];
  const watch = createWatch(context);
  let survey = NO_SURVEY;
  let goodUntil = Number.NEGATIVE_INFINITY;
  let closed: Gate | undefined;
  let warning: Promise<unknown> | undefined;
  let lastSeen = "";

  function onGate(gate: Gate): void {
    const message = `${gate.open ? "" : "the Gate is closed: "}${describeGate(gate)}`;
    if (message !== lastSeen) context.emit({ type: "queue", message, full: gate.full });
    lastSeen = message;
  }

  async function read({ best }: { best: boolean }): Promise<void> {
    const options = { except: unwanted(), dryRun, best };
    const { swept, ...fresh } = await sweepAndSurvey(context, await ticketsOf(context, named), options);
    [survey, goodUntil] = [fresh, context.clock.now() + restMs(fresh)];
    demand.onSwept(swept);
  }

  /** Claims from the last reading while there is room, and says whether it took anything. */
  async function fill(): Promise<boolean> {
    await requireOpenLane(context, lane);
    const admission = createAdmission(context, lane, onGate);
    // After a long stop the Run's own leases have lapsed. Their slots are not free: they are about to be renewed.
    const admit: Terms["admit"] = async (board, entry, now) => {
      const stranded = [...entriesOf(board, entry.repo).values()].filter((other) => isStranded(other, now));
      const behind = stranded.some(({ number }) => demand.held().includes(number));
      return behind || !demand.hasRoom() ? undefined : admission.admit(board, entry, now);
    };
    const reserve = () =>
      demand.hasRoom() ? writesToReserve(demand.held().length, leasesAreWrites(context)) : 0;
    let took = false;
    while (demand.hasRoom()) {
      const frontier = survey.frontier.filter(({ number }) => !unwanted().includes(number));
      const { taken, skipped } = await takeFrom(
        context,
        { ...survey, frontier },
        { ttl, managed: true, checksOut, admit, reserve },
      );
      const gone = new Set([taken?.ticket, ...skipped].map((ticket) => ticket?.number));
      survey = { ...survey, skipped, frontier: frontier.filter(({ number }) => !gone.has(number)) };
      if (!taken) break;
      took = true;
      demand.onTaken(taken);
    }
    closed = admission.closed;
    return took;
  }

  return {
    get left() {
      return survey;
    },
    get closed() {
      return closed;
    },

    async take() {
      // A large Frontier is dear to read, and each Ticket is graded afresh at its Claim anyway.
      if (context.clock.now() < goodUntil) await fill();
      if (!demand.hasRoom()) return;

      await watch.mark();
      await read({ best: !dryRun });
      if (dryRun) return;
      // A shortlist may run out. If rivals took all of it, another would go the same way.
      for (let took = await fill(); demand.hasRoom() && !closed && survey.unread > 0; took = await fill())
        await read({ best: took });
      // What fails here is still due at the next reading, and at the end.
      warning ??= postWarnings(context, survey.warnings, { patient: false })
        .catch(() => {})
        .finally(() => {
          warning = undefined;
        });
    },

    change: (signal) =>
      awaitSupply(context, watch, {
        last: survey,
        closed: Boolean(closed),
        signal,
        except: unwanted(),
        onSwept: demand.onSwept,
      }),

    async end(all) {
      await warning;
      if (!all || dryRun) return;
      if (survey.unread > 0) await read({ best: false });
      await postWarnings(context, survey.warnings, { patient: true });
    },
  };
}
