import t from "tap";
import * as v from "valibot";
import { createMemoryStore } from "../../lib/adapters/stores/memory.ts";
import { openRecord } from "../../lib/shell/records/record.ts";
import { rejects } from "../support/match.js";

const clock = { now: () => 0 };
const FORMAT = {
  name: "tally",
  version: 1,
  schema: v.object({ counts: v.array(v.object({ count: v.number() })), total: v.optional(v.number()) }),
  empty: { counts: [] },
  recovery: "Delete it.",
};

function setup() {
  const store = createMemoryStore(clock);
  return (format) => openRecord({ clock, random: Math.random }, store, "key", { ...FORMAT, ...format });
}

const add = (count) => (state) => [{ ...state, counts: [...state.counts, { count }] }, undefined];

t.test("a format opens the older versions that it names, and writes its own", async (t) => {
  const open = setup();
  await open().update(add(1));
  await rejects(t, open({ version: 3, opens: [2] }).read(), { code: "store-unusable", message: /damaged/ });

  await open({ version: 2, opens: [1] }).update(add(2));
  t.strictSame((await open({ version: 2 }).read()).state.counts, [{ count: 1 }, { count: 2 }]);
  await rejects(t, open().read(), { message: /newer fleetgate \(format 2\)/ });
});

t.test("a state that could not be read back is not stored", async (t) => {
  const open = setup();
  const record = open();
  await record.update(add(1));
  for (const count of [Number.NaN, Number.POSITIVE_INFINITY, "2", undefined]) {
    await rejects(t, record.update(add(count)), { code: "bug", message: /"counts\.\d\.count"/ });
  }
  const spoil = (state) => [{ ...state, total: Number.NaN }, undefined];
  await rejects(t, record.update(spoil), { code: "bug", message: /"total"/ });
  await record.update(add(2));
  t.strictSame((await open().read()).state, { counts: [{ count: 1 }, { count: 2 }] });
});
