import t from "tap";
import { diagramOf, mermaidOf, nodesOfPlan, waitersOf } from "../../../lib/core/tickets/diagram.ts";
import { table } from "../examples.js";

const node = (ref, blockers = "", state = "blocked", title = "T") => ({
  ref,
  title,
  state,
  blockedBy: [...blockers],
});
const ticket = (path, number, more) => ({
  path,
  number,
  title: "T",
  findings: [],
  label: "ready-for-agent",
  blockers: [],
  issues: [],
  ...more,
});

t.test("the critical path is the first longest way through what is open", async (t) => {
  table(t, (nodes) => diagramOf(nodes).criticalPath.join(""), [
    [[], ""],
    [[node("a"), node("b")], "a"],
    [[node("x"), node("a"), node("b", "a"), node("c", "a"), node("d", "cz")], "acd"],
    [[node("a", "", "closed"), node("b", "a"), node("c", "b", "not-planned")], "b"],
  ]);
  t.strictSame(diagramOf([node("a", "b"), node("b", "a")]).cycles, [["a", "b"]]);
  t.strictSame(
    [...waitersOf([node("a"), node("b", "az")])],
    [
      ["a", ["b"]],
      ["b", []],
    ],
  );
});

t.test("a file is named by its number, else its stem, else its path", async (t) => {
  const tickets = [
    ticket("p/q/01-cart.md", 1),
    ticket("p/02-a.v2.md", 2),
    ticket("p/02-b.md", 2),
    ticket("done/02-b.md", 2),
  ];
  t.strictSame(
    nodesOfPlan({ tickets }).map(({ ref }) => ref),
    ["01", "02-a.v2", "p/02-b.md", "done/02-b.md"],
  );
});

t.test("a file's state follows from its findings, blockers and label", async (t) => {
  const nodes = (more) =>
    nodesOfPlan({
      tickets: [ticket("01.md", 1), ticket("02.md", 2, { finished: true }), ticket("03.md", 3, more)],
    });
  table(t, (more) => nodes(more)[2].state, [
    [{ blockers: ["02.md"] }, "takeable"],
    [{ blockers: ["02.md", "01.md"] }, "blocked"],
    [{ issues: ["a/b#1"] }, "blocked"],
    [{ label: "needs-info" }, "not-ready"],
    [{ finished: true }, "closed"],
    [{ findings: [{ reason: "too-many" }] }, "takeable"],
    [{ findings: [{ reason: "too-many" }, { reason: "cycle" }] }, "faulty"],
  ]);
  t.strictSame(nodes({ blockers: ["01.md", "gone.md"] })[2].blockedBy, ["01"]);
});

t.test("the flowchart marks states and the critical path, and a title stays text", async (t) => {
  const nodes = [node("a", "", "closed", 'é"\n$1'), node("b", "a", "takeable"), node("c", "abz")];
  t.strictSame(mermaidOf(diagramOf(nodes)).split("\n"), [
    "flowchart TD",
    '  n0["a é#34; #36;#8288;1<br>#40;closed#41;"]:::done',
    '  n1["b T<br>#40;takeable#41;"]:::takeable',
    '  n2["c T<br>#40;blocked#41;"]',
    "  n0 --> n1",
    "  n0 --> n2",
    "  n1 ==> n2",
    "  classDef takeable stroke:#1a7f37,stroke-width:3px",
    "  classDef done stroke-dasharray:4,opacity:0.6",
  ]);
});
