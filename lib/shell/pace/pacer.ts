import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { ARRIVAL_MS } from "../../core/pace/grants.ts";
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
import { type Brake, throttled } from "./brake.ts";
import { type Permit, type SharedPace, UNSHARED } from "./fleet.ts";

/** Whatever holds the line for longer than GitHub allows a request is hung. */
const LONGEST_FLIGHT_MS = ARRIVAL_MS;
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
  /** How many writes that create no content are known to follow, so that one swap can provide for them. */
  readonly following?: number;
  /** Runs once the line is held, and throws to prevent the write. After a wait the world may have changed. */
  readonly check?: (waited: boolean) => Promise<void>;
}

/** Lets writes out by the five rules. */
export interface Pacer {
  ledger(call: Call): Promise<SharedRecord<Ledger>>;
  /** The ledger as it stands. */
  read(call: Call): Promise<AsOf<Ledger>>;
  /** The pace that this host shares with others through the board, if it does. */
  shared(call: Call): SharedPace | undefined;
  /** Waits for the line, and holds it while `send` runs. After a rate-limit reply it waits and sends again. */
  turn<T>(call: Call, request: TurnRequest, send: (turn: HeldTurn) => Promise<T>): Promise<T>;
}

/** What a {@link Pacer} is made from. */
export interface PacerOptions extends Pick<Pacer, "shared">, Pick<Brake, "ledgerOf"> {
  /** Whose token this is. */
  viewer(call: Call): Promise<string>;
  /** The turn of the `pace exec` that started this process, which must not make it wait. */
  readonly parentTurn?: string;
}

/** A write's place in line, which it keeps when it steps back to wait for the fleet. */
interface Position {
  since?: number;
  waited: boolean;
}

/** Creates a {@link Pacer}. A write takes its host's line first, and asks the fleet while it holds that. */
export function createPacer(
  runtime: Runtime,
  rules: PaceRules,
  { viewer, ledgerOf, shared, parentTurn }: PacerOptions,
): Pacer {
  const { clock } = runtime;
  const ledger: Pacer["ledger"] = async (call) => ledgerOf(await viewer(call));

  async function acquire(
    call: Call,
    book: SharedRecord<Ledger>,
    request: TurnRequest,
    place: Position,
  ): Promise<Flight> {
    const { signal } = call;
    const { content, batch, maxWait = call.maxWait } = request;
    const id = randomId(runtime, 8);
    let expected = Number.NEGATIVE_INFINITY;
    try {
      for (; ; place.waited = true) {
        signal?.throwIfAborted();
        const { turn, state, me, now } = await book.update((found, now) => {
          place.since ??= now;
          const me = { id, content, batch, since: place.since };
          const inherited =
            found.flight && found.flight.id === parentTurn
              ? endFlight(found, found.flight, "done", now, rules)
              : found;
          const [state, turn] = takeTurn(inherited, me, now, rules);
          return [state, { turn, state, me, now }];
        });
        if (turn.kind === "go") return turn.flight;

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
      if (place.since !== undefined)
        await book.update((state) => [leaveLine(state, id), undefined]).catch(() => {});
      throw error;
    }
  }

  /** One try at a write. It is `early` if the fleet makes it wait, and `late` if it lost the line or its time. */
  async function fly<T>(
    call: Call,
    request: TurnRequest,
    place: Position,
    send: (turn: HeldTurn) => Promise<T>,
  ): Promise<{ result: T } | "early" | "late"> {
    const login = await viewer(call);
    const book = ledgerOf(login);
    const fleet = shared(call);
    const flight = await acquire(call, book, request, place);
    const beat = () =>
      book.update((state, now) => {
        const alive = state.flight?.id === flight.id && now - flight.leftAt < LONGEST_FLIGHT_MS;
        const stopped = state.stop !== undefined && state.stop.until > now;
        return [alive ? extendFlight(state, flight.id, now) : state, alive && !stopped];
      });
    const granted = clock.now();
    let drawn: Permit | undefined;
    const inLine = async () => clock.now() - granted < FLIGHT_LEASE_MS / 3 || beat();
    const held = async () => (await inLine()) && Boolean(drawn?.inTime());
    let outcome: Outcome = "unused";
    let passed = false;
    const pass = () => {
      passed = true;
    };
    try {
      return await withHeartbeat(clock, FLIGHT_LEASE_MS / 3, beat, async () => {
        const { content, following = 0, maxWait = call.maxWait } = request;
        const patienceMs = maxWait - (flight.leftAt - (place.since ?? flight.leftAt));
        const permit = fleet ? await fleet.admit(call, { login, content, following, patienceMs }) : UNSHARED;
        if (!permit) return "early";
        if (fleet && !(await inLine())) return "late";
        call.signal?.throwIfAborted();
        if (request.check) {
          await request.check(place.waited);
          if (!(await beat())) return "late";
        }
        if (!(await permit.draw())) return "late";
        drawn = permit;
        outcome = "failed";
        const result = await send({ id: flight.id, held, pass });
        outcome = passed ? "unused" : "done";
        return { result };
      });
    } finally {
      // The write has happened, so its result must get back. Unrecorded, the flight lapses and counts then.
      await drawn?.end(outcome !== "unused").catch(() => {});
      await book
        .update((state, now) => [endFlight(state, flight, outcome, now, rules), undefined])
        .catch(() => {});
    }
  }

  return {
    ledger,
    shared,
    read: async (call) => (await ledger(call)).read(),
    async turn(call, request, send) {
      let place: Position = { waited: false };
      for (let tries = 1; tries <= TRIES; place.waited = true) {
        try {
          const flown = await fly(call, request, place, send);
          if (typeof flown === "object") return flown.result;
          if (flown === "early") continue;
        } catch (error) {
          if (!isFleetgateError(error, "rate-limited") || tries === TRIES) throw error;
          place = { waited: true };
        }
        tries++;
      }
      throw new FleetgateError(
        "github-failed",
        "GitHub answers too slowly to check a write within its turn",
        "Try again later.",
      );
    },
  };
}
