import * as v from "valibot";
import { openRecord } from "../../../lib/shell/records/record.ts";

const COUNTER = { name: "counter", version: 1, empty: 0, schema: v.number(), recovery: "" };

/** What every Store must do. `open` gives another worker's view of the same store. */
export function storeContract(t, { open, clock, run = (work) => work }) {
  const counter = (store, key) => openRecord({ clock, random: Math.random }, store, key, COUNTER);
  const test = (title, body) => t.test(title, (t) => run(body(t)));

  test("an absent key has no value and no version, and the store tells the time", async (t) => {
    const { value, version, now } = await open().read("t/absent");
    t.same([value, version], [undefined, undefined]);
    t.ok(Math.abs(now - clock.now()) < 60_000);
  });

  test("a swap needs the latest version", async (t) => {
    const [a, b] = [open(), open()];
    t.ok(await a.swap("t/cas", undefined, '"é\\n☕"'));
    t.notOk(await b.swap("t/cas", undefined, '"rival"'));
    const { value, version } = await b.read("t/cas");
    t.equal(value, '"é\\n☕"');
    t.ok(await b.swap("t/cas", version, '"2"'));
    t.ok(await b.swap("t/cas", (await b.read("t/cas")).version, '"3"'));
    t.notOk(await a.swap("t/cas", version, '"stale"'));
    t.notOk(await a.swap("t/cas", undefined, '"staler"'));
    t.equal((await a.read("t/cas")).value, '"3"');
    t.equal((await a.read("t/other")).value, undefined);
  });

  test("racing updates are each applied once", async (t) => {
    const tickets = await Promise.all(
      Array.from({ length: 12 }, () => counter(open(), "t/race").update((n) => [n + 1, n])),
    );
    t.same(
      tickets.sort((a, b) => a - b),
      [...Array(12).keys()],
    );
  });

  test("a swap whose reply is lost is known as a win, even once overtaken", async (t) => {
    const store = open();
    const swap = async (...args) => {
      await store.swap(...args);
      await counter(open(), "t/lost").update((n) => [n + 10, n]);
      return undefined;
    };
    t.equal(await counter({ ...store, swap }, "t/lost").update((n) => [n + 1, "mine"]), "mine");
    t.equal((await counter(store, "t/lost").read()).state, 11);
  });
}
