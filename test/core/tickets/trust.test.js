import t from "tap";
import { handOffNotice, isNotice } from "../../../lib/core/tickets/notices.ts";
import { editedSinceLabelled, ignoredAuthors } from "../../../lib/core/tickets/trust.ts";
import { matches } from "../../support/match.js";
import { comment, GHOST, INSIDER, issue, policy, STRANGER, table } from "../examples.js";

t.test("insiders, the fleet and listed logins are trusted", async (t) => {
  const comments = [INSIDER, { login: "fleet" }, STRANGER, STRANGER, GHOST].map((author) =>
    comment("", author),
  );
  table(t, (trust) => ignoredAuthors(issue({ comments }), { ...policy, trust }), [
    [[], ["eve", "ghost"]],
    [["Eve"], ["ghost"]],
    [["*"], []],
  ]);
});

t.test("a notice has its marker at the start of a line", async (t) => {
  table(t, isNotice, [
    ["a\n<!-- ticket-runner:guard:spec -->", true],
    ["<!-- fleetgate:notice:x -->", true],
    ["> <!-- fleetgate:guard:spec -->", false],
    ["<!-- fleetgate:stroke:v1 -->", false],
  ]);
});

t.test("only the author's own edit, from the last labelling on, undoes the label's word", async (t) => {
  const labellings = [
    { at: 20, label: "ready-for-agent" },
    { at: 30, label: "Ready-For-Agent" },
    { at: 40, label: "bug" },
  ];
  const edited = ([at, by, more]) =>
    editedSinceLabelled(
      issue({ author: STRANGER, createdAt: 10 }),
      {
        edits: [
          { at: 10, by: "eve" },
          { at, by },
        ],
        labellings,
        ...more,
      },
      policy,
    );
  table(t, edited, [
    [[29, "eve"], false],
    [[30, "eve"], true],
    [[30, "ann"], false],
    [[10, "eve", { labellings: [] }], false],
    [[11, "eve", { labellings: [] }], true],
  ]);
});

t.test("a Hand-off's comment is a notice that gives the reason", async (t) => {
  t.ok(isNotice(handOffNotice("")));
  matches(t, handOffNotice("It is unclear."), /needs a person\.\n\nIt is unclear\.$/);
});
