import t from "tap";
import { checkFile } from "../../../lib/core/plans/single-file.ts";
import { checkTicket } from "../../../lib/core/tickets/check.ts";
import { table } from "../examples.js";
import { BOX, parseYaml, ticketOf } from "./files.js";

const alone = (text) => checkFile({ path: "99-last.md", text }, parseYaml, { repo: "acme/shop" });

for (const [how, read] of Object.entries({ "in a plan": ticketOf, alone })) {
  t.test(`${how}, boxes that only name other files are no criteria`, async (t) => {
    t.strictSame(read("# All\n\n- [x] [Cart](01-cart.md)\n- [ ] [Pay](03-pay.md)\n").findings, [
      {
        reason: "no-criteria",
        line: 4,
        detail: "its boxes only name other files",
        fix: "If it describes the whole plan, rename it spec.md. If not, add a criterion of its own.",
      },
    ]);
    table(t, (text) => read(text).criteria.length, [
      ["- [ ] [Cart](issues/01-cart.md): the basket", 0],
      ["- [ ] [01-cart.md](01-cart.md) and `03-pay.md`", 0],
      ["- [ ] 03-pay.md, [Cart #2](01-cart.md)\n- [ ] #5", 0],
      ["- [ ] [The design](../design.md)", 0],
      ["- [ ] [Cart](01-cart.md) still passes", 1],
      ["- [ ] [README](README.md): names the flag", 1],
      ["- [ ] `README.md`: names the flag", 1],
      ["- [ ] [The logo](logo.svg)", 1],
      ["- [ ] Task 1: Add the table", 1],
      ["- [ ] [Cart](01-cart.md)\n- [ ] it adds up", 2],
    ]);
  });

  t.test(`${how}, a file is told to mark itself done only if every box is ticked`, async (t) => {
    table(t, (text) => read(text).findings.map(({ detail }) => detail), [
      ["- [x] it adds", ["every box is ticked"]],
      ["- [x] it adds\n\n## Blocked by\n\n- [ ] #01", ["every box is ticked"]],
      ["- [x] #4\n- [ ] #5", ["not a criterion: - [ ] #5"]],
      ["Status: done\n\n- [x] it adds", []],
      ["---\nstatus: done\n---\n- [x] it adds", []],
    ]);
  });
}

t.test(
  "a file alone is finished if it says so and has no criterion, and is otherwise an issue",
  async (t) => {
    t.strictSame(alone("Status: done\n\n- [x] it adds"), {
      criteria: [],
      blockedBy: [],
      findings: [],
      role: "finished",
    });
    for (const text of [`Status: done\n\n${BOX}`, `Blocked by: #14\n\n${BOX}`, "Prose.", ">".repeat(70_000)])
      t.strictSame(alone(text), checkTicket(text, "acme/shop"));
  },
);

t.test("an opening heading that introduces blockers is no title", async (t) => {
  function read(opening) {
    const { title, blockers } = ticketOf(`${opening}\n\n${BOX}`);
    return [title, ...blockers];
  }
  table(t, read, [
    ["# Depends on\n\n- 01", ["Last", "01-cart.md"]],
    ["# Depends on 01", ["Last", "01-cart.md"]],
    ["# Blocked on the cart", ["Last"]],
    ["# **Blocked-by**\n\n- 01", ["Last", "01-cart.md"]],
    ["# Prerequisites\n\n- 01", ["Last", "01-cart.md"]],
    ["# Dependencies: 01-cart.md", ["Last", "01-cart.md"]],
    ["# Blockers: none", ["Last"]],
    ["# Dependencies are pinned", ["Dependencies are pinned"]],
    ["# Blockers: show them in red", ["Blockers: show them in red"]],
    ["# Pin | Dependencies", ["Pin | Dependencies"]],
  ]);
});

t.test("a no-break space after a heading's marks changes nothing", async (t) => {
  const text = `# Pay\n\n## Depends on\n\n- 01\n\n${BOX}`;
  t.strictSame(ticketOf(text.replaceAll("# ", "#\u00A0")), ticketOf(text));
});
