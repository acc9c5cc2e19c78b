import t from "tap";
import { explainIssue } from "../../../lib/core/tickets/explanation.ts";
import { comment, link, policy, STRANGER, subject } from "../examples.js";

const explain = (own, ...blockers) => explainIssue(subject(own), blockers.map(subject), policy, 0);
const NOTHING = { criteria: [], nearMisses: [], chain: [], movable: [], cycles: [], notes: [] };

t.test("a takeable Ticket has no reasons, and an unused number nothing else", async (t) => {
  t.strictSame(explain({}), {
    ...NOTHING,
    number: 12,
    title: "Ticket 12",
    takeable: true,
    reasons: [],
    criteria: [{ text: "adds up", line: 1 }],
    chain: [{ ref: "#12", title: "Ticket 12", state: "takeable", blockedBy: [] }],
  });
  const { reasons, ...rest } = explainIssue({ kind: "nothing", number: 3 }, [], policy, 0);
  t.strictSame([reasons[0].reason, rest], ["no-issue", { ...NOTHING, number: 3, takeable: false }]);
});

t.test("the chain shows every blocker's state, and which of them can move", async (t) => {
  const dropped = { open: false, notPlanned: true };
  const { takeable, chain, movable, notes } = explain(
    { blockers: [link(1), link(2, { repo: "a/b" }), link(3, dropped)], comments: [comment("", STRANGER)] },
    { number: 1, blockers: [link(4), link(5), link(7)] },
    { number: 2, repo: "a/b" },
    { number: 4, blockers: [link(6, { open: false })] },
    { number: 5, hiddenBlockers: 1 },
  );
  t.strictSame(
    chain.map(({ ref, state, blockedBy }) => [ref, state, ...blockedBy].join(" ")),
    [
      "#12 blocked #1 a/b#2 #3",
      "#1 blocked #4 #5 #7",
      "a/b#2 open",
      "#4 takeable #6",
      "#5 blocked",
      "#3 not-planned",
      "#7 open",
      "#6 closed",
    ],
  );
  t.strictSame([takeable, movable], [false, ["a/b#2", "#4"]]);
  t.strictSame(notes, [
    "#3 was closed as not planned: it no longer blocks, but its work was not done.",
    'Comments by eve were ignored. To count them, list the login under "trust".',
  ]);
  t.strictSame(explain(dropped).notes, []);
});

t.test("a cycle is the reason only of the issues in it", async (t) => {
  const details = ({ reasons }) => reasons.map(({ detail }) => detail);
  const inside = explain({ labels: [], blockers: [link(1)] }, { number: 1, blockers: [link(12)] });
  t.strictSame(details(inside), ["not labelled ready-for-agent", "in a cycle: #12 → #1 → #12"]);
  const behind = explain({ blockers: [link(1)] }, { number: 1, blockers: [link(1)] });
  t.strictSame([details(behind), behind.cycles], [["waits for #1"], [["#1"]]]);
});

t.test("Rework is takeable, and says why it is due", async (t) => {
  const { takeable, rework } = explain({ standing: { rework: ["conflict"] } });
  t.strictSame([takeable, rework], [true, [{ kind: "conflict" }]]);
});
