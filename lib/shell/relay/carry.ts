import * as v from "valibot";
import { asOf, EMPTY_LEDGER, type Ledger, mergeLedgers } from "../../core/pace/ledger.ts";
import type { Journal } from "../../core/strokes/journal.ts";
import type { Context } from "../context.ts";
import { LEDGER, recording } from "../pace/ledger.ts";
import { type Format, openRecord } from "../records/record.ts";
import { JOURNAL, openJournal } from "../strokes/journal.ts";

/** The journals' share of the record. Older Strokes are still known by their markers. */
const JOURNAL_CHARACTERS = 30_000;

interface Carried {
  /** Empty, unless it was left by a fleetgate that kept no pace on the board. */
  readonly ledger: Ledger;
  /** Latest first. */
  readonly journals: readonly { readonly requestId: string; readonly journal: Journal | null }[];
}

/** The stored form of what one run of the Relay hands to the next. */
export const CARRIED: Format<Carried> = {
  name: "relay",
  version: 1,
  empty: { ledger: EMPTY_LEDGER, journals: [] },
  recovery: LEDGER.recovery,
  schema: v.object({
    ledger: LEDGER.schema,
    journals: v.array(v.object({ requestId: v.string(), journal: JOURNAL.schema })),
  }),
};

/** Brings a journal to a runner that starts with none, and takes it away again. */
export interface Carrier {
  load(): Promise<void>;
  save(): Promise<void>;
}

/** Creates the {@link Carrier} of one Stroke. Where the journal already lives in the shared store, it has nothing to do. */
export function createCarrier(context: Context, requestId: string): Carrier {
  const { store } = context.boardOf(context.repo());
  if (store === context.local) return { load: async () => {}, save: async () => {} };
  const record = openRecord(context, store, "relay", CARRIED);
  const rules = context.config.pace;

  return {
    async load() {
      const { state } = await recording(record.read());
      await (await context.pacer.ledger(context)).update((own, now) => [
        mergeLedgers(own, asOf(state.ledger, now, rules)),
        null,
      ]);
      const { journal = null } = state.journals.find((entry) => entry.requestId === requestId) ?? {};
      await recording((await openJournal(context, requestId)).update((own) => [own ?? journal, null]));
    },

    async save() {
      const { state: journal } = await (await openJournal(context, requestId)).read();
      const saved = record.update(({ ledger, journals }, now) => {
        let room = JOURNAL_CHARACTERS;
        const fits = (entry: object) => {
          room -= JSON.stringify(entry).length;
          return room > 0;
        };
        const others = journals.filter((entry) => entry.requestId !== requestId);
        return [
          { ledger: asOf(ledger, now, rules), journals: [{ requestId, journal }, ...others].filter(fits) },
          null,
        ];
      });
      await recording(saved);
    },
  };
}
