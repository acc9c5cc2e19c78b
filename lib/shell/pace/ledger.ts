import * as v from "valibot";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { asOf, EMPTY_LEDGER, type Ledger, type PaceRules } from "../../core/pace/ledger.ts";
import { PACE_RULES } from "../../core/pace/turns.ts";
import { HOUR_MS } from "../../core/time.ts";
import type { Store } from "../ports/store.ts";
import { type Format, openRecord, type SharedRecord } from "../records/record.ts";
import type { Runtime } from "../runtime.ts";

const time = v.number();
const write = { id: v.string(), content: v.boolean(), batch: v.optional(v.string()) };

/** The stored form of a {@link Ledger}. */
export const LEDGER: Format<Ledger> = {
  name: "ledger",
  version: 1,
  empty: EMPTY_LEDGER,
  keepMs: 48 * HOUR_MS,
  recovery: "Delete it. That forgets the last hour's writes, so let the fleet rest first if it was busy.",
  schema: v.object({
    sent: v.array(time),
    content: v.array(time),
    lastAt: v.optional(time),
    flight: v.optional(v.object({ ...write, leftAt: time, expiresAt: time })),
    waiters: v.array(v.object({ ...write, since: time })),
    batches: v.array(
      v.object({ id: v.string(), remaining: v.number(), lastAt: v.optional(time), expiresAt: time }),
    ),
    stop: v.optional(v.object({ until: time, strikes: v.number() })),
    host: v.optional(v.string()),
    draws: v.optional(
      v.array(v.object({ grant: v.string(), until: time, times: v.array(time), closed: v.boolean() })),
    ),
    holds: v.optional(
      v.array(v.object({ content: v.boolean(), at: time, rule: v.picklist(PACE_RULES), since: time })),
    ),
  }),
};

/** Runs `work`, for which a store that fails means that the pace cannot be recorded. */
export async function recording<T>(work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!isFleetgateError(error, "store-unavailable", "store-unusable")) throw error;
    throw new FleetgateError(
      "pace-unrecorded",
      error.message,
      error.fix,
      {
        ...error.details,
        cause: error.code,
      },
      { cause: error },
    );
  }
}

/** The ledger of one identity on one server. Its rules always see it as of the store's time. */
export function openLedger(
  runtime: Runtime,
  store: Store,
  key: string,
  rules: PaceRules,
): SharedRecord<Ledger> {
  const record = openRecord(runtime, store, key, LEDGER);
  return {
    read: () => recording(record.read()).then(({ state, now }) => ({ state: asOf(state, now, rules), now })),
    update: (rule) =>
      recording(
        record.update(async (stored, now) => {
          const ledger = asOf(stored, now, rules);
          const [next, decision] = await rule(ledger, now);
          return [next === ledger ? stored : next, decision];
        }),
      ),
  };
}
