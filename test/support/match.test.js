import t from "tap";
import { differences, matches, rejects, throws } from "./match.js";

t.test("what a pattern leaves open matches", async (t) => {
  for (const [found, pattern] of [
    [{ a: 1, b: 2 }, { a: 1 }],
    [[{ a: "done", b: 2 }], [{ a: /^do/ }]],
    [[1, 2], { length: 2 }],
    [{}, { a: undefined }],
    [
      ["a", 1, new TypeError("x")],
      [String, Number, TypeError],
    ],
  ]) {
    t.strictSame(differences(found, pattern), []);
  }
});

t.test("near misses differ", async (t) => {
  for (const [found, pattern] of [
    ["already-done", "done"],
    ["1", 1],
    [[1], []],
    [[1, 2], [1]],
    [{}, { a: null }],
    [undefined, /undefined/],
    [null, {}],
    [Number.NaN, Number],
    [new Error("x"), TypeError],
    [new Date(1), new Date(2)],
  ]) {
    t.equal(differences(found, pattern).length, 1);
  }
});

t.test("a difference names its place", async (t) => {
  t.strictSame(differences({ grades: ["unmet"] }, { grades: ["met"] }), [
    "value.grades[0]: wanted 'met', found 'unmet'",
  ]);
});

t.test("each assertion fails on a substring", async (t) => {
  const error = new Error("unmet");
  const verdicts = [];
  const spy = { ok: (holds) => verdicts.push(holds), throws: () => error, rejects: async () => error };
  for (const message of ["met", "unmet"]) {
    matches(spy, error, { message });
    throws(spy, null, { message });
    await rejects(spy, null, { message });
  }
  t.strictSame(verdicts, [false, false, false, true, true, true]);
});
