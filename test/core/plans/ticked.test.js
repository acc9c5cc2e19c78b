import t from "tap";
import { table } from "../examples.js";
import { ticketOf } from "./files.js";

t.test("a file with every box ticked is told to mark itself done", async (t) => {
  t.strictSame(ticketOf("# Pay\n\n- a note\n- [x] it adds\n  up\n- [X] it rounds\n").findings, [
    {
      reason: "no-criteria",
      line: 4,
      detail: "every box is ticked",
      fix: 'If the work is done, mark the file "Status: done". If not, untick what is left.',
    },
  ]);
  table(t, (text) => ticketOf(text).findings.some(({ detail }) => detail === "every box is ticked"), [
    ["- [x] it adds\n\n## Blocked by\n\n- [ ] 01", true],
    ["## Blocked by\n\n- [x] 01\n  (the cart)", false],
    ["- [x] it adds\n- [ ] it rounds", false],
    ["1. [x] it adds\n2. [ ] it rounds", false],
    ["Status: done\n\n- [x] it adds", false],
    ["No boxes.", false],
  ]);
});
