import t from "tap";
import { judgeChecks } from "../../../lib/core/claims/checks.ts";
import { checksOf, mergeability, table } from "../examples.js";

function judge({ required = [], ...more }) {
  const { state, names } = judgeChecks(mergeability(more), required);
  return [state, ...names];
}
const red = (...runs) => ({ checks: checksOf("failure", ...runs) });

t.test("the rollup decides where no run is listed", async (t) => {
  for (const rollup of ["none", "pending", "success", "failure"])
    table(t, judge, [
      [{ checks: { rollup } }, [rollup]],
      [{ checks: checksOf(rollup) }, [rollup]],
    ]);
});

t.test("each check counts by its latest run, and by a cancelled one only if it has no other", async (t) => {
  table(t, judge, [
    [red("ci:failure", "ci:success"), ["success"]],
    [red("ci:success", "ci:failure"), ["failure", "ci"]],
    [red("ci:success", "ci:cancelled"), ["success"]],
    [red("ci:cancelled", "ci:success"), ["success"]],
    [red("ci:cancelled"), ["failure", "ci"]],
    [red("ci:failure:one", "ci:success:two"), ["failure", "ci"]],
    [red("ci:failure:one:push", "ci:success:one:pull"), ["failure", "ci"]],
    [red("ci:cancelled:one:push", "ci:success:one:pull"), ["success"]],
    [red("ci:failure:one", "ci:failure:two", "doc:success", "lint:failure"), ["failure", "ci", "lint"]],
  ]);
});

t.test("no result stands while a run is unfinished, or a failure's merge state is unknown", async (t) => {
  table(t, judge, [
    [red("ci:failure", "lint:pending"), ["pending"]],
    [{ checks: checksOf("pending", "ci:pending", "ci:success") }, ["pending"]],
    [{ ...red("ci:failure"), merge: "unknown" }, ["pending"]],
    [{ merge: "unknown" }, ["success"]],
  ]);
});

t.test("red under a clean merge state is a duplicate, unless that check must pass", async (t) => {
  table(t, (more) => judge({ merge: "clean", ...more }), [
    [{ checks: { rollup: "failure" } }, ["success"]],
    [{ ...red("ci:cancelled", "lint:success"), required: ["lint"] }, ["success"]],
    [{ ...red("ci:cancelled", "lint:success"), required: ["lint", "CI"] }, ["failure", "ci"]],
  ]);
});

t.test("a check that must pass must first appear", async (t) => {
  table(t, (checks) => judge({ checks, required: ["CI", "e2e"] }), [
    [{ rollup: "none" }, ["pending", "CI", "e2e"]],
    [checksOf("success", "ci:success"), ["pending", "e2e"]],
    [checksOf("failure", "ci:failure"), ["failure", "ci"]],
    [checksOf("success", "ci:success", "e2e:success"), ["success"]],
  ]);
});

t.test("a failure is the base's if all that fails here fails there", async (t) => {
  const baseChecks = checksOf("failure", "ci:failure", "lint:failure", "lint:success");
  table(t, (more) => judge({ baseChecks, ...more }), [
    [red("ci:failure"), ["red-base", "ci"]],
    [red("ci:failure", "lint:failure"), ["failure", "ci", "lint"]],
    [{ checks: { rollup: "failure" } }, ["red-base"]],
    [{ checks: { rollup: "failure" }, baseChecks: checksOf("success", "ci:success") }, ["failure"]],
    [{ ...red("ci:failure"), baseChecks: { rollup: "failure" } }, ["red-base", "ci"]],
    [{}, ["success"]],
  ]);
});
