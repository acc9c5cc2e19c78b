import * as v from "valibot";
import { asOf, EMPTY_LEDGER, type Ledger, mergeLedgers, stamp, type Write } from "../../core/pace/ledger.ts";
import type { Journal } from "../../core/strokes/journal.ts";
import type { Context } from "../context.ts";
import { LEDGER, recording } from "../pace/book.ts";
import { type Format, openRecord } from "../records/record.ts";
import { JOURNAL, openJournal } from "../strokes/journal.ts";

/** The journals' share of the record. Older Strokes are still known by their markers. */
const JOURNAL_CHARACTERS = 30_000;

interface Carried {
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

/** Brings the ledger and a journal to a runner that starts with neither, and takes them away again. */
export interface Carrier {
  load(): Promise<void>;
  /** Records `writes` as made at `latest`, in case the run is cut off before it can say when they were. */
  announce(writes: readonly Write[], latest: number): Promise<void>;
  save(): Promise<void>;
}

/** Creates the {@link Carrier} of one Stroke. Where the ledger already lives in the shared store, it has nothing to do. */
export function createCarrier(context: Context, requestId: string): Carrier {
  const { store } = context.boardOf(context.repo());
  if (store === context.local)
    return { load: async () => {}, announce: async () => {}, save: async () => {} };
  const record = openRecord(context, store, "relay", CARRIED);
  const rules = context.config.pace;
  const ledger = async () => (await context.pacer.read(context)).state;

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

    async announce(writes, latest) {
      const promised = writes.reduce((next, write) => stamp(next, write, latest, rules), await ledger());
      await recording(record.update((carried) => [{ ...carried, ledger: promised }, null]));
    },

    async save() {
      const actual = await ledger();
      const { state: journal } = await (await openJournal(context, requestId)).read();
      await record.update(({ journals }) => {
        let room = JOURNAL_CHARACTERS;
        const fits = (entry: object) => {
          room -= JSON.stringify(entry).length;
          return room > 0;
        };
        const others = journals.filter((entry) => entry.requestId !== requestId);
        return [{ ledger: actual, journals: [{ requestId, journal }, ...others].filter(fits) }, null];
      });
    },
  };
}
