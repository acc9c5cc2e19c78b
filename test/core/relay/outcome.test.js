import t from "tap";
import { FleetgateError } from "../../../lib/core/errors.ts";
import { annotationsOf, outcomeIn, stoppedBy, summaryOf } from "../../../lib/core/relay/outcome.ts";

/** As GitHub's API hands a workflow command back. */
function annotation(line) {
  const [, title, message] = /^::notice title=(.*?)::(.*)$/.exec(line);
  return { title, message: decodeURIComponent(message) };
}

t.test("an outcome is written in ASCII, with no space that the runner could trim", async (t) => {
  t.strictSame(annotationsOf({ requestId: "é x", results: [] }), [
    '::notice title=fleetgate-result-v1 0::{"requestId":"\\u00e9\\u0020x","results":[]}',
  ]);
});

t.test("a long outcome comes back whole from its parts, in any order, or not at all", async (t) => {
  const outcome = { requestId: null, results: [], error: { message: "🚧 5%\n".repeat(300) } };
  const parts = annotationsOf(outcome).map(annotation);
  t.strictSame(
    parts.slice(0, -1).map(({ message }) => message.length),
    [3000, 3000],
  );
  t.strictSame(outcomeIn([{ title: "deprecated", message: "x" }, ...parts.toReversed()]), outcome);
  t.equal(outcomeIn(parts.slice(0, -1)), undefined);
  t.equal(outcomeIn([]), undefined);
});

t.test("the summary tables the results, and shows an error as code", async (t) => {
  const results = [
    { op: "comment", status: "done", url: "u" },
    { op: "assign", status: "already-done" },
  ];
  t.equal(
    summaryOf({ requestId: "r1", results }),
    "## fleetgate: done\n\nrequestId `r1`\n\n| | Op | Status | Where |\n|---|---|---|---|\n| 1 | comment | done | u |\n| 2 | assign | already-done |  |\n\n",
  );
  t.equal(
    summaryOf({ requestId: null, results: [], error: { message: "a\n# b", fix: "c" } }),
    "## fleetgate: stopped\n\n    a\n    # b\n    c\n\n",
  );
});

t.test("an error becomes an outcome, with the results that it holds", async (t) => {
  const results = [{ op: "comment", status: "failed" }];
  const known = { requestId: "r", results: [{ op: "comment", status: "not-run" }] };
  const error = { code: "github-refused", message: "No", fix: "Mend it." };
  const refusal = (details) => new FleetgateError(error.code, error.message, error.fix, details);
  t.strictSame(stoppedBy(refusal({ results }), known), { requestId: "r", results, error });
  t.strictSame(stoppedBy(refusal(), known), { ...known, error });
  t.strictSame(stoppedBy(new Error("oops")), {
    requestId: null,
    results: [],
    error: { code: "bug", message: "oops", fix: "Report it, with the run's log." },
  });
});
