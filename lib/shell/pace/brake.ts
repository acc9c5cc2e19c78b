import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { type FleetPace, paceOf, withStop } from "../../core/pace/grants.ts";
import { type Ledger, type PaceRules, stopAll } from "../../core/pace/ledger.ts";
import { RULE_WORDS } from "../../core/pace/rule-words.ts";
import type { Ready } from "../../core/pace/turns.ts";
import { timeOf } from "../../core/time.ts";
import type { Call } from "../context.ts";
import type { Store } from "../ports/store.ts";
import type { SharedRecord } from "../records/record.ts";
import type { Runtime } from "../runtime.ts";
import type { Identity } from "./identity.ts";
import { openLedger } from "./ledger.ts";

/** The refusal of a wait that would end at `ready`, past `maxWait`. */
export function throttled({ at, rule }: Ready): FleetgateError {
  return new FleetgateError(
    "throttled",
    `Waiting for ${RULE_WORDS[rule]} would take longer than "pace.maxWait"`,
    `Come back at ${timeOf(at)}.`,
    { rule, retryAt: timeOf(at) },
  );
}

/** The stop rule, which every request obeys, reads too. */
export interface Brake {
  /** The ledger of `login`. */
  ledgerOf(login: string): SharedRecord<Ledger>;
  /** Whether a stop is in force. */
  stopped(): Promise<boolean>;
  /** Resolves once no stop is in force, to whether there was one. */
  wait(call: Call): Promise<boolean>;
  /** Stops everyone. */
  pull(waitMs: number | undefined): Promise<void>;
  /** Has `tell` pass each stop on to the other hosts. */
  onPull(tell: () => Promise<void>): void;
  /** Obeys this identity's stop among a board's `paces`. `skew` is the board's time less the Clock's. */
  follow(paces: readonly FleetPace[], skew: number): void;
}

/** Creates the {@link Brake} of an identity on `server`. */
export function createBrake(
  runtime: Runtime,
  store: Store,
  server: string,
  identity: Identity,
  rules: PaceRules,
): Brake {
  const ledgers = new Map<string, SharedRecord<Ledger>>();
  function ledgerOf(login: string): SharedRecord<Ledger> {
    const ledger = ledgers.get(login) ?? openLedger(runtime, store, `pace/${server}/${login}`, rules);
    ledgers.set(login, ledger);
    return ledger;
  }
  const current = async () => ledgerOf((await identity.known()) ?? (await identity.fingerprint()));
  /** The end of the stop that each listener was last told of, as many reads wait for one stop. */
  const announced = new WeakMap<Call["emit"], number>();
  let tell = async () => {};
  let following: Promise<unknown> = Promise.resolve();
  /** The end of a stop that came before GitHub had told the login, by the Clock. */
  let unnamedUntil: number | undefined;

  /** Moves such a stop to the login's ledger and tells the fleet, as soon as the login is known. */
  async function carryOver(): Promise<void> {
    const login = unnamedUntil !== undefined && (await identity.known());
    if (!login || unnamedUntil === undefined) return;
    const waitMs = unnamedUntil - runtime.clock.now();
    unnamedUntil = undefined;
    if (waitMs <= 0) return;
    const moved = ledgerOf(login).update((ledger, now) => [stopAll(ledger, waitMs, now), undefined]);
    following = Promise.allSettled([following, moved]);
    await following;
    await tell();
  }

  async function follow(paces: readonly FleetPace[], skew: number): Promise<void> {
    const login = await identity.known();
    if (!login) return;
    const { stop } = paceOf(paces, login);
    await ledgerOf(login).update((ledger, now) => [withStop(ledger, stop, now, skew), undefined]);
  }

  /** The stop that is in force, if any, with the store's time. */
  async function stop(): Promise<{ until: number; now: number } | undefined> {
    await carryOver();
    await following;
    const read = await (await current()).read().catch((error) => {
      // Reading needs no state folder. Writes go on to take a turn, which does.
      if (!isFleetgateError(error, "pace-unrecorded") || error.details.cause !== "store-unavailable")
        throw error;
    });
    const until = read?.state.stop?.until;
    return read && until !== undefined && until > read.now ? { until, now: read.now } : undefined;
  }

  return {
    ledgerOf,
    stopped: async () => (await stop()) !== undefined,

    async wait(call) {
      let since: number | undefined;
      for (let found = await stop(); found; found = await stop()) {
        const { until, now } = found;
        since ??= now;
        if (until - since > call.maxWait) throw throttled({ at: until, rule: "stop" });
        if (announced.get(call.emit) !== until)
          call.emit({ type: "wait", rule: "stop", until: runtime.clock.now() + until - now });
        announced.set(call.emit, until);
        await runtime.clock.sleep(until - now, call.signal);
      }
      return since !== undefined;
    },

    async pull(waitMs) {
      const login = await identity.known();
      const leftMs = await ledgerOf(login ?? (await identity.fingerprint())).update((ledger, now) => {
        const stopped = stopAll(ledger, waitMs, now);
        return [stopped, (stopped.stop?.until ?? now) - now];
      });
      if (!login) unnamedUntil = runtime.clock.now() + leftMs;
      await tell();
    },
    onPull(listener) {
      tell = listener;
    },
    follow(paces, skew) {
      // A ledger that cannot take the stop cannot let a write out either.
      following = following.then(() => follow(paces, skew)).catch(() => {});
    },
  };
}
