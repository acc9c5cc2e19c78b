import t from "tap";
import {
  afterChange,
  changeFor,
  claimsPull,
  labelsOf,
  lacksItsLabel,
  openNumberOf,
  releaseOf,
  renamedLabels,
  takenAway,
  UNTRUSTED_EDIT_REASON,
} from "../../../lib/core/claims/agreement.ts";
import { matches } from "../../support/match.js";
import { entry, issue, labels, lease, pull, table } from "../examples.js";

const claimed = (more) => issue({ labels: ["in-progress"], assignees: ["fleet"], ...more });
const changes = (t, phase, rows) =>
  table(t, ({ own, ...more }) => changeFor(lease({ phase, ...own }), claimed(more), labels), rows);
const UNMARK = { removeLabel: "in-progress" };
const LEAVE = { ...UNMARK, unassign: "fleet" };

t.test("the Claim's pull request is its login's, and did not close before the Claim's second", async (t) => {
  const own = entry({ lease: lease({ since: 5999 }), pull: 7 });
  const [open, merged, closed] = ["open", "merged", "closed"].map((state, i) => ({ state, number: i + 1 }));
  table(t, (pulls) => claimsPull(own, pulls.map(pull))?.number, [
    [[closed, merged, open], 1],
    [[closed, merged], 2],
    [[{ ...closed, closedAt: 5000 }], 3],
    [[{ ...closed, closedAt: 4999 }], undefined],
    [[{ ...closed, closedAt: 0, number: 7 }], 7],
    [[{ author: "eve" }, { repo: "a/b" }], undefined],
  ]);
  t.equal(claimsPull(entry(), [pull()]), undefined);
});

t.test("a human takes an issue away by closing, relabelling or reassigning it", async (t) => {
  table(t, ({ assigned = true, ...more }) => takenAway(lease({ assigned }), claimed(more), labels), [
    [{}, undefined],
    [{ labels: ["In-Progress", "bug"], assignees: ["fleet", "ann"] }, undefined],
    [{ open: false }, "closed"],
    [{ labels: [] }, "relabelled"],
    [{ labels: ["in-progress", "wontfix"] }, "relabelled"],
    [{ assignees: [] }, "reassigned"],
    [{ assigned: false, assignees: [] }, undefined],
    [{ assigned: false }, undefined],
    [{ assigned: false, assignees: ["fleet", "ann"] }, "reassigned"],
  ]);
});

t.test("a Claim adds what the issue still lacks, and assigns no App", async (t) => {
  changes(t, "claiming", [
    [
      { labels: ["ready-for-agent"], assignees: [] },
      { addLabel: "in-progress", assign: true, removeLabel: "ready-for-agent" },
    ],
    [{ assignees: [] }, { assign: true }],
    [{ assignees: [], own: { login: "ci[bot]" } }, undefined],
    [{}, undefined],
  ]);
  changes(t, "held", [[{ labels: [] }, undefined]]);
});

t.test("a Release or Hand-off sets the next stage, unless a human has", async (t) => {
  changes(t, "releasing", [
    [{}, { ...LEAVE, addLabel: "ready-for-agent" }],
    [{ untrustedEdit: true }, { ...LEAVE, addLabel: "ready-for-human" }],
    [{ open: false, own: { assigned: false } }, LEAVE],
    [{ labels: ["in-progress", "wontfix"] }, LEAVE],
    [{ labels: [] }, { unassign: "fleet" }],
    [{ labels: [], own: { assigned: false } }, undefined],
    [{ labels: [], assignees: [] }, undefined],
  ]);
  changes(t, "handing-off", [[{}, { ...LEAVE, addLabel: "ready-for-human" }]]);
  matches(t, UNTRUSTED_EDIT_REASON, /not trusted.*Read it/);
});

t.test("a merge closes the issue, unless a human has reopened it", async (t) => {
  changes(t, "merging", [
    [{}, { ...UNMARK, close: true }],
    [{ open: false }, UNMARK],
    [{ reopened: true }, UNMARK],
    [{ labels: [] }, undefined],
  ]);
});

t.test("a withdrawal leaves a new assignee the label, and a closed issue its assignee", async (t) => {
  changes(t, "withdrawing", [
    [{ assignees: ["ann"] }, undefined],
    [{ assignees: [] }, UNMARK],
    [{ open: false }, UNMARK],
    [{ labels: ["in-progress", "wontfix"] }, LEAVE],
  ]);
});

t.test("a Release keeps the open pull request, and never vouches for a stranger's edit", async (t) => {
  t.strictSame([pull(), pull({ state: "closed" }), undefined].map(openNumberOf), [40, undefined, undefined]);
  table(t, (own) => releaseOf(own, { pull: 40, failure: "slow" }), [
    [undefined, { type: "release", failure: "slow", pull: 40 }],
    [issue({ untrustedEdit: true }), { type: "hand-off", reason: UNTRUSTED_EDIT_REASON, pull: 40 }],
  ]);
  t.equal(takenAway(lease(), undefined, labels), "deleted or moved");
});

t.test("a label that was deleted is not one that a person took off", async (t) => {
  t.equal(takenAway(lease(), claimed({ labels: [], labelDeleted: true }), labels), undefined);
  changes(t, "releasing", [
    [
      { labels: [], labelDeleted: true },
      { ...LEAVE, addLabel: "ready-for-agent" },
    ],
  ]);
  changes(t, "landing", [[{}, { ...UNMARK, close: true }]]);
  table(t, (more) => lacksItsLabel(claimed({ labels: ["bug"], ...more }), labels), [
    [{}, true],
    [{ open: false }, false],
    [{ labelDeleted: true }, false],
    [{ labels: ["in-progress"] }, false],
    [{ labels: ["wontfix"] }, false],
  ]);
});

t.test("a lease remembers its fleet's labels, and one that does not is read by the reader's", async (t) => {
  const [theirs, mine] = [
    { ...labels, "in-progress": "doing" },
    { ...labels, wontfix: "no" },
  ];
  t.strictSame([renamedLabels(theirs), renamedLabels(labels)], [{ "in-progress": "doing" }, {}]);
  table(t, (own) => labelsOf(own, mine), [
    [lease({ labels: { "in-progress": "doing" } }), theirs],
    [lease({ labels: {} }), labels],
    [lease(), mine],
    [undefined, mine],
  ]);
});

t.test("after a change an issue has its labels, and the assignees that GitHub showed", async (t) => {
  const before = issue({ labels: ["bug", "In-Progress"], labelDeleted: true });
  const after = (names) => issue({ labels: names, assignees: ["ann"], labelDeleted: false });
  table(t, (change) => afterChange(before, change, ["ann"]), [
    [{}, after(["bug", "In-Progress"])],
    [{ ...UNMARK, addLabel: "wontfix" }, after(["bug", "wontfix"])],
  ]);
});
