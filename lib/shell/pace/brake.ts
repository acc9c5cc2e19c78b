import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { type Ledger, type PaceRules, stopAll } from "../../core/pace/ledger.ts";
import type { PaceRule, Ready } from "../../core/pace/turns.ts";
import { timeOf } from "../../core/time.ts";
import type { Store } from "../ports/store.ts";
import type { SharedRecord } from "../records/record.ts";
import type { Runtime } from "../runtime.ts";
import { openLedger } from "./book.ts";
import type { Identity } from "./identity.ts";

/** What each rule waits for, in a person's words. */
export const RULE_WORDS: Readonly<Record<PaceRule, string>> = {
  gap: "the gap between writes",
  hour: "the hourly limit",
  stop: "GitHub's rate limit",
  burst: "the limit on bursts of new content",
  batch: "the gap within a batch",
};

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
  /** Resolves once no stop is in force, to whether there was one. */
  wait(): Promise<boolean>;
  /** Stops everyone. */
  pull(waitMs: number | undefined): Promise<void>;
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
  let announced = 0;

  return {
    ledgerOf,

    async wait() {
      for (let since: number | undefined; ; ) {
        const read = await (await current()).read().catch((error) => {
          // Reading needs no state folder. Writes go on to take a turn, which does.
          if (!isFleetgateError(error) || error.details.cause !== "store-unavailable") throw error;
        });
        const until = read?.state.stop?.until;
        if (!read || until === undefined || until <= read.now) return since !== undefined;
        since ??= read.now;
        if (until - since > rules.maxWait) throw throttled({ at: until, rule: "stop" });
        if (announced !== until)
          runtime.emit({ type: "wait", rule: "stop", until: runtime.clock.now() + until - read.now });
        announced = until;
        await runtime.clock.sleep(until - read.now, runtime.signal);
      }
    },

    pull: async (waitMs) =>
      (await current()).update((ledger, now) => [stopAll(ledger, waitMs, now), undefined]),
  };
}
