import t from "tap";
import { assessFrontier } from "../../../lib/core/tickets/frontier.ts";
import { issue, link, policy, subject } from "../examples.js";

const grade = (...subjects) => assessFrontier(subjects, { ...policy, priority: ["p0", "p1"] }, 0);
const ticket = (number, ...labels) => subject({ number, labels: ["ready-for-agent", ...labels] });
const waiting = (number, blocker, more) => subject({ number, blockers: [link(blocker)], ...more });

t.test("Tickets go stranded first, then by priority, chain and number", async (t) => {
  const subjects = [
    ticket(2),
    ticket(1),
    ticket(3),
    waiting(9, 3),
    ticket(4, "P1"),
    ticket(5, "p1", "p0"),
    subject({ number: 6, standing: { stranded: true } }),
  ];
  const ranked = (number, more) => ({
    number,
    title: `Ticket ${number}`,
    url: issue({ number }).url,
    criteria: [{ text: "adds up", line: 1 }],
    chain: 0,
    ...more,
  });
  const order = [
    ranked(6, { stranded: true }),
    ranked(5, { priority: "p0" }),
    ranked(4, { priority: "p1" }),
    ranked(3, { chain: 1 }),
    ranked(1),
    ranked(2),
  ];
  t.strictSame(grade(...subjects).frontier, order);
  t.strictSame(grade(...subjects.toReversed()).frontier, order);
});

t.test("the rest are skipped by number, and a cycle is named from its lowest", async (t) => {
  const { skipped } = grade(
    waiting(4, 2),
    { kind: "nothing", number: 5 },
    waiting(3, 2, { open: false }),
    waiting(2, 3),
  );
  t.strictSame(
    skipped.map(({ number, title, reason, detail }) => [number, title, reason, detail]),
    [
      [2, "Ticket 2", "blocked", "in a cycle: #2 → #3 → #2"],
      [3, "Ticket 3", "closed", "closed"],
      [4, "Ticket 4", "blocked", "waits for #2"],
      [5, undefined, "no-issue", "no such issue in acme/shop"],
    ],
  );
  t.equal(skipped[0].fix, "Remove one link of the cycle: gh issue edit N --remove-blocked-by M");
  t.equal(grade(waiting(3, 2), waiting(2, 3)).skipped[1].detail, skipped[0].detail);
});

t.test("Rework goes before all, and within a priority a failed Ticket goes last", async (t) => {
  const { frontier } = grade(
    subject({ number: 1, standing: { failed: true } }),
    waiting(9, 1),
    ticket(2),
    subject({ number: 3, labels: ["ready-for-agent", "p1"], standing: { failed: true } }),
    subject({ number: 4, labels: ["ready-for-agent", "p0"], standing: { stranded: true } }),
    subject({ number: 5, standing: { rework: ["checks", "review"] } }),
  );
  t.strictSame(
    frontier.map(({ number, rework, failed }) => [number, rework ?? failed]),
    [
      [5, [{ kind: "checks" }, { kind: "review" }]],
      [4, undefined],
      [3, true],
      [2, undefined],
      [1, true],
    ],
  );
});
