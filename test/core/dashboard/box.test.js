import t from "tap";
import { boxIn, boxLine, stampLine, ticksSince } from "../../../lib/core/dashboard/box.ts";

/** `a-x` is a body with stamp `a`, which the fleet left unticked and is now ticked. */
const textOf = ([stamp, left, box]) => `${boxLine(box === "x")}\n\n${stampLine(stamp, left === "x")}`;
/** From oldest to newest. A `?` is an edit with no box. */
const history = (words) =>
  words
    .split(" ")
    .map((word, i) => ({ id: `e${i}`, at: i, by: "ada", text: word === "?" ? "" : textOf(word) }))
    .reverse();
const ticks = (words, last) => ticksSince(history(words), last).map(({ id, paused }) => `${id} ${paused}`);

t.test("the box is read as people and GitHub save it", async (t) => {
  t.same(
    ["x\r\n* [X] **Pause the fleet**: y", boxLine(false), `a ${boxLine(true)}`, "- [x] other"].map(boxIn),
    [true, false, undefined, undefined],
  );
  t.equal(stampLine("a", true), "<!-- fleetgate:stamp:v1:a:paused -->");
});

t.test("a tick is an edit that changes the box, and is not the fleet's", async (t) => {
  t.same(ticksSince(history("a-- a-x"), undefined), [{ id: "e1", at: 1, by: "ada", paused: true }]);
  t.same(ticks("a-- a-x a--"), ["e2 false", "e1 true"]);
  t.same(ticks("a-- bxx c--"), [], "the fleet shows a pause");
  t.same(ticks("a-- a-x a-x"), ["e1 true"], "other text was edited");
  t.same(ticks("a-- a-x b--"), ["e1 true"], "written over");
  t.same(ticks("a-- a-x bxx a--"), ["e3 false", "e1 true"], "from a page that was left open");
  t.same(ticks("a-- ? a-x ?"), ["e2 true"], "edits with no box are passed over");
  t.same(ticks("a-- b-x"), ["e1 true"], "the fleet's own edit was deleted from the history");
  t.same(ticks("a-x"), [], "nothing to compare with");
  const unstamped = [true, false].map((paused) => ({ id: "e", at: 0, by: "ada", text: boxLine(paused) }));
  t.equal(ticksSince(unstamped, undefined).length, 1);
});

t.test("a tick counts once", async (t) => {
  t.same(ticks("a-- a-x a--", { id: "e1", at: 1 }), ["e2 false"]);
  t.same(ticks("a-- a-x a--", { id: "e2", at: 2 }), []);
  t.same(ticks("a-- a-x a--", { id: "deleted", at: 2 }), ["e2 false"]);
  t.same(ticks("a-- a-x a--", { id: "not shown yet", at: 3 }), []);
});
