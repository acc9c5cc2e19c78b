import t from "tap";
import { parse } from "yaml";
import { readBlockedBy } from "../../../lib/core/markdown/blocked-by.ts";
import { parseCriteria } from "../../../lib/core/markdown/criteria.ts";
import { MAX_PLAN_BODY } from "../../../lib/core/plans/plan.ts";
import { readPlan } from "../../../lib/core/plans/read.ts";
import { matches } from "../../support/match.js";
import { seeded } from "../../support/random.js";

const BOX = "## Acceptance criteria\n\n- [ ] it works\n";
const FIRST = { "01-cart.md": BOX, "02-tax-rules.md": BOX, "03-pay.md": BOX };

const read = (files, spec) =>
  readPlan({
    tickets: Object.entries(files).map(([path, text]) => ({ path, text })),
    findSpec: () => spec && { path: "shop/spec.md", text: spec },
    parseYaml: (yaml) => parse(yaml, { schema: "failsafe" }),
  });
const last = (text) => read({ ...FIRST, "09-last-one.md": text }, "# Shop").tickets.at(-1);
const numberOf = (path) => Number.parseInt(path, 10);
const shown = ({ body }) => body.map((it) => (typeof it === "string" ? it : `<${it.path}>`)).join("");
const faults = ({ findings }) => findings.map(({ reason, line }) => `${reason}:${line}`);

const FORMS = [
  ["`.scratch/old/issues/01-cart.md`", [1]],
  ["01-CART and `02-tax-rules` (for the rates)", [1, 2]],
  ["[`01-cart.md`](../done/01-cart.md#top)", [1]],
  ["01, 03", [1, 3]],
  ["1, 2 and 3", [1, 2, 3]],
  ["01–03", [1, 2, 3]],
  ["#1-#3", [1, 2, 3]],
  ["Issue 1: Cart", [1]],
  ["Issues 1 and 2", [1, 2]],
  ["#01 Cart, GH-2", [1, 2]],
  ["01 — Cart of 1, 2 or 3 items; 02 — Tax", [1, 2]],
  ["01 (a 30-second wait, see CONTEXT.md), ~~02~~", [1]],
  ["Tax rules", [2]],
  ["None, though 01 is close", []],
  ["a decision on version 2 of the API", []],
  ["acme/shop#1, https://github.com/acme/pay/issues/2", [], ["acme/shop#1", "acme/pay#2"]],
];

t.test("each way to name a blocker", async (t) => {
  for (const [form, numbers, issues = []] of FORMS) {
    for (const section of [`## Blocked by\n\n- ${form}`, `**Blocked by:** ${form}`]) {
      const ticket = last(`${section}\n\n${BOX}`);
      t.same([ticket.blockers.map(numberOf), ticket.issues, ticket.findings], [numbers, issues, []], section);
    }
  }
  for (const yaml of ["blocked_by: [01, 02]", "depends-on:\n  - #01\n  - SHOP-2", "blockedBy: #1, #2"]) {
    t.same(last(`---\n${yaml}\n---\n${BOX}`).blockers.map(numberOf), [1, 2], yaml);
  }
  t.same(last(`Blocked by: 01,\n02\nSee: 03-pay.md\n\n${BOX}`).blockers.map(numberOf), [1, 2], "wrapped");
});

t.test("a checkbox that names a blocker is no criterion", async (t) => {
  const ticket = last("## Blocked by\n\n- [ ] 01-cart.md\n- [x] `02-tax-rules`\n");
  t.equal(shown(ticket), "## Blocked by\n\n- <01-cart.md>\n- <02-tax-rules.md>");
  t.same(faults(ticket), ["no-criteria:1"]);
  matches(t, last("Blocked by:\n- [ ] 01\n- [ ] 3 tries are made\n"), {
    criteria: { length: 1 },
    blockers: { length: 1 },
  });
});

t.test("the title and the Status leave the body", async (t) => {
  for (const [text, title, body] of [
    ["# 09 — Ship it\n\n**Status:** ready\n\nText", "Ship it", "Text"],
    ["# Issue 9: Ship it\nStatus: open · Size: S", "Ship it", "Size: S"],
    ["# 404 page\n\n## Status\n\nopen\n\n## Why", "404 page", "## Why"],
    ["---\ntitle: Given\n---\n# Other", "Given", "# Other"],
    ["## Why\n\n- Status: done is shown", "Last one", "## Why\n\n- Status: done is shown"],
  ]) {
    const ticket = last(text);
    t.same([ticket.title, shown(ticket), ticket.finished], [title, body, false]);
  }
});

t.test("the Status gives the label", async (t) => {
  for (const [text, label, finished] of [
    ["Status: ✅ Done (May)", "ready-for-agent", true],
    ["---\nstatus: wontfix\n---", "wontfix", true],
    ["- **Status**: `needs-info`", "needs-info", false],
    ["Status: open\nType: HITL", "ready-for-human", false],
  ]) {
    matches(t, last(text), { label, finished, findings: { length: 0 } }, text);
  }
});

t.test("no number in a file links an issue by accident", async (t) => {
  const text = "> #01, #2, #07, #77, #001122, `#01`, [it](../spec.md), [no](../old/spec.md)\n\n    #01";
  const expected = text
    .replace("#01, #2, #07", "<01-cart.md>, <02-tax-rules.md>, #&#8203;07")
    .replace("[it](../spec.md)", "<shop/spec.md>");
  t.equal(shown(last(text)), expected);
  t.equal(shown(read(FIRST, text).spec), expected);
  const [, { body }] = read({ "01-GH-4 #5.md": BOX, "02-b.md": "#01" }).tickets;
  t.same(readBlockedBy(`Blocked by: ${body[0].text}`, "acme/shop"), []);
});

t.test("faults are found on their lines", async (t) => {
  for (const [text, expected] of [
    ["---\ntitle: x\n---\n\nBlocked by: 07-gone.md, #44", ["unknown-blocker:5", "unknown-blocker:5"]],
    ["---\ntitle: x\nblocked_by: [later]\n---", ["unknown-blocker:3"]],
    ["---\nid: 9\ntitle: a: b\n---", ["bad-front-matter:3"]],
    ["---\ntitle: x", ["bad-front-matter:1"]],
    ["\nBlocked by: 09", ["cycle:2"]],
    [`# ${"x".repeat(257)}`, ["too-long:1"]],
    [`${"x".repeat(MAX_PLAN_BODY - 100)} #01`, ["too-long:1"]],
    [`${"> ".repeat(99)}x`, ["too-complex:1"]],
    [`Blocked by: ${Array.from({ length: 51 }, (_, i) => `a/b#${i + 1}`).join(" ")}`, ["too-many:1"]],
  ]) {
    t.same(faults(last(`${text}\n\n${BOX}`)), expected, text.slice(0, 40));
  }
  const twins = read({ ...FIRST, "01-twin.md": BOX, "04-d.md": `Blocked by: 01\n${BOX}` });
  t.same(twins.tickets.flatMap(faults), ["ambiguous-blocker:1"]);
  const ring = { "01-a.md": `Blocked by: 02\n${BOX}`, "02-b.md": `Blocked by: 01\n${BOX}` };
  matches(t, read(ring).tickets[0].findings, [{ detail: /01-a.md → 02-b.md → 01-a.md/ }]);
  t.same(read({ ...ring, "02-b.md": "Status: done\nBlocked by: 01, 08" }).tickets.flatMap(faults), []);
  const many = Object.fromEntries(Array.from({ length: 101 }, (_, i) => [`${100 + i}-t.md`, BOX]));
  t.same(faults(read(many, "# Big").spec), ["too-many:1"]);
});

t.test("a published body reads as its file did, whatever its line ends", async (t) => {
  const wrong = [];
  for (let seed = 0; seed < 400; seed++) {
    const { pick, below } = seeded(seed);
    const form = () => pick(FORMS)[0];
    const blocks = [
      () => `## Blocked by\n\n${pick(["- ", "- [ ] ", "1. ", ""])}${form()}\n- ${form()}`,
      () => `**Blocked by:** ${form()} · Blocks: #03`,
      () => `### Blocked by: ${form()}`,
      () =>
        pick([
          "# Title",
          "Status: open",
          "## Notes\n\nSee #02, #07 and #77.",
          "```\nBlocked by: #5\n```",
          BOX,
        ]),
    ];
    const text = Array.from({ length: 1 + below(5) }, () => pick(blocks)()).join("\n\n");
    const ticket = last(text);
    const fill = ({ path, text }) => (ticket.blockers.includes(path) ? `#${100 + numberOf(path)}` : text);
    const body = ticket.body.map((it) => (typeof it === "string" ? it : fill(it))).join("");
    const linked = [...ticket.issues, ...ticket.blockers.map((path) => `acme/shop#${100 + numberOf(path)}`)];
    const holds =
      readBlockedBy(body, "acme/shop").every((number) => linked.includes(`acme/shop#${number}`)) &&
      parseCriteria(body).length === ticket.criteria.length &&
      JSON.stringify(last(`\uFEFF${text.replaceAll("\n", "\r\n")}`)) === JSON.stringify(ticket);
    if (!holds) wrong.push({ seed, text, body });
  }
  t.same(wrong, []);
});
