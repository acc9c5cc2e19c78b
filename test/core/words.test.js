import t from "tap";
import { minutes, timeOf, wholeSeconds } from "../../lib/core/time.ts";
import { clip, count, countsOf, listOf, notesOf, tally } from "../../lib/core/words.ts";
import { workflowCommand } from "../../lib/core/workflow-command.ts";
import { table } from "./examples.js";

t.test("only one is singular", async (t) => {
  table(t, (n) => count(n, "Ticket"), [
    [0, "0 Tickets"],
    [1, "1 Ticket"],
    [2, "2 Tickets"],
  ]);
  t.strictSame(tally(["b", "a", "b"]), { b: 2, a: 1 });
  t.strictSame(countsOf({ b: 2, a: 1 }), ["2 b", "1 a"]);
  t.equal(notesOf("a", false, 0, "b"), "a, b");
});

t.test("a list reads as a sentence, and counts what is past its limit", async (t) => {
  table(t, (items) => listOf([...items], 3), [
    ["", ""],
    ["a", "a"],
    ["ab", "a and b"],
    ["abc", "a, b and c"],
    ["abcde", "a, b, c and 2 more"],
  ]);
});

t.test("a clipped text fits its limit and splits no character", async (t) => {
  table(t, (text) => clip(text, 4), [
    ["abcd", "abcd"],
    ["abcde", "abc…"],
    ["ab🚧c", "ab…"],
    ["a🚧bc", "a🚧…"],
  ]);
});

t.test("times round up to the second, and minutes to a tenth", async (t) => {
  table(t, timeOf, [
    [1000, "1970-01-01T00:00:01Z"],
    [1001, "1970-01-01T00:00:02Z"],
  ]);
  t.equal(wholeSeconds(2999), 2000);
  table(t, minutes, [
    [420_000, "7 min"],
    [151_000, "2.5 min"],
  ]);
});

t.test("no text breaks out of a workflow command", async (t) => {
  t.equal(
    workflowCommand("error", { file: "a:b,c%\n", line: 3 }, "50%\n::stop, now"),
    "::error file=a%3Ab%2Cc%25%0A,line=3::50%25%0A::stop, now",
  );
});
