import t from "tap";
import { table } from "../examples.js";
import { BOX, planOf, shown, ticketOf } from "./files.js";

function read(text) {
  const { blockers, issues, findings } = ticketOf(`${text}\n\n${BOX}`);
  return [
    ...blockers.map((path) => Number.parseInt(path, 10)),
    ...issues,
    ...findings.map(({ reason }) => reason),
  ];
}

t.test("the other words for blockers become links", async (t) => {
  table(t, read, [
    ["Depends on: 01-cart.md", [1]],
    ["**Blocked on:** #2", [2]],
    ["## Dependencies\n\n- zod 3\n- [Cart](01-cart.md)\n- Tax rules\n- acme/api#4", [1, 2, "acme/api#4"]],
    ["Prerequisites: 1, 2 and 12", [1, 2, 12]],
    ["Blockers: 1-3", [1, 2, 3]],
    ["Blockers: 1 (the cart), Ticket 3", [1, 3]],
    ["Depends on: 01 cart,\n02 tax", [1, 2]],
    ["Depends on: tax-rules", [2]],
    ["Depends on: 01 · Blocked by: 02", [2, 1]],
  ]);
});

t.test("a Ticket that is named and missing is a finding, once", async (t) => {
  const names = ["07-gone.md", "`07-gone`", "[Gone](77-gone.md)", "#7", "07", "7"];
  table(
    t,
    read,
    names.map((name) => [`Depends on: ${name}`, ["unknown-blocker"]]),
  );
  t.strictSame(read("## Dependencies\n- Blocked by:\n  - 07"), ["unknown-blocker"]);
});

t.test("packages, documents and sentences are neither links nor findings", async (t) => {
  const items = [
    "zod 3",
    "node 18, 20",
    "redis; 7",
    "2 GB of memory",
    "3 new packages",
    "1-click-deploy",
    "1+ cores",
    "0",
    "python 3.12",
    "cart",
    "`pay`",
    "README.md",
    "[Guide](https://example.com/setup.md)",
    "[ ] 2 API keys",
  ];
  table(
    t,
    read,
    items.map((item) => [`## Dependencies\n\n- ${item}`, []]),
  );
  table(t, read, [
    ["This depends on 01-cart.md", []],
    ["Dependencies come from 07-gone.md", []],
    ["Depends on 3 settings", []],
  ]);
  t.strictSame(planOf({ "01-redis.md": `Dependencies: Redis\n\n${BOX}` }).tickets[0].findings, []);
});

t.test("a dependency becomes a mention and loses its box, and a package stays as written", async (t) => {
  const { body, criteria } = ticketOf(`## Prerequisites\n\n- [ ] 01\n- node 2\n\n${BOX}`);
  t.equal(shown(body), `## Prerequisites\n\n- <01-cart.md>\n- node 2\n\n${BOX.trim()}`);
  t.equal(criteria.length, 1);
});

t.test("a file whose only boxes name other Tickets has no criteria", async (t) => {
  const { criteria, findings } = ticketOf("- [ ] #01");
  t.strictSame([criteria, findings.map(({ reason }) => reason)], [[], ["no-criteria"]]);
});
