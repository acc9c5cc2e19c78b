import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import {
  endFlight,
  extendFlight,
  FLIGHT_LEASE_MS,
  type Flight,
  type Ledger,
  type Outcome,
  type PaceRules,
  type Write,
} from "../../core/pace/ledger.ts";
import { forecast, leaveLine, readyAt, takeTurn } from "../../core/pace/turns.ts";
import type { Call } from "../context.ts";
import type { AsOf, SharedRecord } from "../records/record.ts";
import { type Runtime, randomId, withHeartbeat } from "../runtime.ts";
import { throttled } from "./brake.ts";

/** GitHub gives up on a request after ten seconds, so whatever holds the line for longer is hung. */
const LONGEST_FLIGHT_MS = 10_000;
/** A wait that ends this much later than was announced is announced again. */
const SLIP_MS = 5000;
const TRIES = 6;

/** The line, held for one write. */
export interface HeldTurn {
  readonly id: string;
  /** Whether the line is still this write's, after something that may have taken long. */
  held(): Promise<boolean>;
  /** Says that nothing was sent after all, so the turn costs nothing. */
  pass(): void;
}

/** A write, and how long it will wait. */
export interface TurnRequest extends Write {
  /** Default: the call's. */
  readonly maxWait?: number;
  /** Runs once the line is held, and throws to prevent the write. After a wait the world may have changed. */
  readonly check?: (waited: boolean) => Promise<void>;
}

/** Lets writes out by the five rules. */
export interface Pacer {
  ledger(call: Call): Promise<SharedRecord<Ledger>>;
  /** The ledger as it stands. */
  read(call: Call): Promise<AsOf<Ledger>>;
  /** Waits for the line, and holds it while `send` runs. After a rate-limit reply it waits and sends again. */
  turn<T>(call: Call, request: TurnRequest, send: (turn: HeldTurn) => Promise<T>): Promise<T>;
}

/**
 * Creates a {@link Pacer}.
 *
 * @param parentTurn The turn of the `pace exec` that started this process, which must not make it wait.
 */
export function createPacer(
  runtime: Runtime,
  rules: PaceRules,
  ledger: Pacer["ledger"],
  parentTurn?: string,
): Pacer {
  const { clock } = runtime;

  async function acquire(
    call: Call,
    book: SharedRecord<Ledger>,
    request: TurnRequest,
  ): Promise<{ flight: Flight; waited: boolean }> {
    const { signal } = call;
    const { content, batch, maxWait = call.maxWait } = request;
    const id = randomId(runtime, 8);
    let since: number | undefined;
    let expected = Number.NEGATIVE_INFINITY;
    try {
      for (let waited = false; ; waited = true) {
        signal?.throwIfAborted();
        const { turn, state, me, now } = await book.update((found, now) => {
          since ??= now;
          const me = { id, content, batch, since };
          const inherited =
            found.flight && found.flight.id === parentTurn
              ? endFlight(found, found.flight, "done", now, rules)
              : found;
          const [state, turn] = takeTurn(inherited, me, now, rules);
          return [state, { turn, state, me, now }];
        });
        if (turn.kind === "go") return { flight: turn.flight, waited };

        if (Math.max(now, turn.ready.at) > expected + SLIP_MS) {
          const end = forecast(state, me, now, rules);
          const own = readyAt(state, me, me.since, rules);
          if (end.at - me.since > maxWait) throw throttled(own.at - me.since > maxWait ? own : end);
          call.emit({ type: "wait", rule: end.rule, until: clock.now() + end.at - now });
          expected = end.at;
        }
        await clock.sleep(turn.checkAt - now, signal);
      }
    } catch (error) {
      // Left behind, it would only cost the next in line a moment.
      if (since !== undefined)
        await book.update((state) => [leaveLine(state, id), undefined]).catch(() => {});
      throw error;
    }
  }

  /** One try at a write. Nothing comes back if the line was lost before it could be sent. */
  async function fly<T>(
    call: Call,
    request: TurnRequest,
    again: boolean,
    send: (turn: HeldTurn) => Promise<T>,
  ) {
    const book = await ledger(call);
    const { flight, waited } = await acquire(call, book, request);
    const beat = () =>
      book.update((state, now) => {
        const alive = state.flight?.id === flight.id && now - flight.leftAt < LONGEST_FLIGHT_MS;
        const stopped = state.stop !== undefined && state.stop.until > now;
        return [alive ? extendFlight(state, flight.id, now) : state, alive && !stopped];
      });
    const granted = clock.now();
    const held = async () => clock.now() - granted < FLIGHT_LEASE_MS / 3 || beat();
    let outcome: Outcome = "unused";
    let passed = false;
    const pass = () => {
      passed = true;
    };
    try {
      return await withHeartbeat(clock, FLIGHT_LEASE_MS / 3, beat, async () => {
        if (request.check) {
          await request.check(waited || again);
          if (!(await beat())) return undefined;
        }
        outcome = "failed";
        const result = await send({ id: flight.id, held, pass });
        outcome = passed ? "unused" : "done";
        return { result };
      });
    } finally {
      // The write has happened, so its result must get back. Unrecorded, the flight lapses and counts then.
      await book
        .update((state, now) => [endFlight(state, flight, outcome, now, rules), undefined])
        .catch(() => {});
    }
  }

  return {
    ledger,
    read: async (call) => (await ledger(call)).read(),
    async turn(call, request, send) {
      for (let tries = 1; tries <= TRIES; tries++) {
        try {
          const flown = await fly(call, request, tries > 1, send);
          if (flown) return flown.result;
        } catch (error) {
          if (!isFleetgateError(error, "rate-limited") || tries === TRIES) throw error;
        }
      }
      throw new FleetgateError(
        "github-failed",
        "GitHub answers too slowly to check a write within its turn",
        "Try again later.",
      );
    },
  };
}
