import t from "tap";
import { assessFrontier } from "../../../lib/core/tickets/frontier.ts";
import { graphOf, readingOrder } from "../../../lib/core/tickets/order.ts";
import { matches } from "../../support/match.js";
import { issue, link, policy, subject } from "../examples.js";

t.test("only open blockers of the same repository are in the graph", async (t) => {
  const blockers = [link(1), link(2, { open: false }), link(3, { repo: "a/b" })];
  t.strictSame(
    [...graphOf([issue({ blockers }), issue({ number: 4 })])],
    [
      [4, []],
      [12, [1]],
    ],
  );
});

t.test("Candidates are read by priority, chain and number, and the blocked ones last", async (t) => {
  const outlines = [
    issue({ number: 1, labels: ["p0"], blockers: [link(9, { open: false }), link(5)] }),
    issue({ number: 2, blockers: [link(9, { repo: "a/b" })] }),
    issue({ number: 4 }),
    issue({ number: 3, blockers: [link(9, { open: false })] }),
    issue({ number: 5 }),
    issue({ number: 6, labels: ["P0"] }),
  ];
  t.strictSame(
    readingOrder(outlines, { priority: ["p0"] }).map(({ number }) => number),
    [6, 5, 3, 4, 1, 2],
  );
});

t.test("Candidates that were not read still lengthen a chain", async (t) => {
  const unread = [issue({ number: 20, blockers: [link(12)] })];
  matches(t, assessFrontier([subject({ number: 1 }), subject()], policy, 0, unread), {
    frontier: [
      { number: 12, chain: 1 },
      { number: 1, chain: 0 },
    ],
    skipped: { length: 0 },
  });
});

t.test("a Candidate that has failed is read after the untried", async (t) => {
  const order = readingOrder([issue({ number: 1 }), issue({ number: 2 })], policy, new Set([1]));
  t.strictSame(
    order.map(({ number }) => number),
    [2, 1],
  );
});
