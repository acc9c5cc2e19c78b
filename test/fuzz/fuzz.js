// Feeds one reader damaged input: node --import tsx test/fuzz/fuzz.js READER SEED RUNS
// A reader may refuse, as a FleetgateError. Anything else that it throws is a finding.
import assert from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "../../lib/adapters/host/config.ts";
import { readPlanFolder } from "../../lib/adapters/plans/folder.ts";
import { diagramOf, mermaidOf, nodesOfPlan } from "../../lib/core/tickets/diagram.ts";
import { REFUNDS_STROKE } from "../../lib/sandbox/demo-project.ts";
import { validateStroke } from "../../lib/shell/strokes/schema.ts";
import { isFleetgateError, parseCriteria, readBlockedBy, strokePacing } from "../../mod.ts";
import { writePlan } from "../support/plans.js";
import { seeded } from "../support/random.js";
import { scratch, times } from "../support/world.js";

const [reader, seed, runs] = process.argv.slice(2);
const random = seeded(Number(seed));

const BODIES = JSON.parse(
  readFileSync(new URL("../fixtures/markdown-cases.json", import.meta.url)),
).cases.map(({ body }) => body);
const PIECES = [
  ..."*_`~[]()<>|#:-\\&\t\n\r \0\ufeff\u00a0\u2028☕",
  "\ud83d",
  "- [ ] ",
  "Blocked by",
  "<!--",
  "-->",
  "```",
  "#01",
  "02-step.md",
  "---\n",
  "blocked_by: [",
  "&a [*a]",
  "Status: ",
  "## Parent\n",
  "9".repeat(30),
];
const VALUES = [
  null,
  true,
  0,
  -1,
  1.5,
  1e30,
  "",
  " ",
  "$",
  "$spec",
  "{{spec}}",
  "3s",
  "a/b",
  "../..",
  "__proto__",
  "constructor",
  [],
  [[]],
  [null],
  {},
  "x".repeat(70_000),
];
const CONFIG = {
  store: "github:a/b",
  labels: { wontfix: "no" },
  trust: ["*"],
  pace: { gap: "1s", hourly: 9 },
  gate: { mode: "off", caps: { "a/b": 1 }, shared: { repos: ["a/b"], cap: 2 } },
  lanes: {
    scores: { a: 1 },
    gates: { g: { signal: "s", threshold: 1, closes: ["a"] } },
    signals: { s: { label: "l" } },
  },
};

function damagedText() {
  let text = times(1 + random.below(3), () => random.pick(BODIES)).join("\n");
  for (let edits = random.below(8); edits > 0; edits--) {
    const at = random.below(text.length + 1);
    const piece = random.pick(PIECES).repeat(random.chance(0.02) ? random.below(2000) : 1);
    text = text.slice(0, at) + piece + text.slice(at + random.below(3));
  }
  return text;
}

function damagedValue(value, rate) {
  if (random.chance(rate)) return structuredClone(random.pick(VALUES));
  if (typeof value !== "object") return value;
  if (Array.isArray(value))
    return value.filter(() => !random.chance(rate)).map((item) => damagedValue(item, rate));
  const key = (name) => (random.chance(rate) ? String(random.pick(VALUES)) : name);
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [key(name), damagedValue(item, rate)]),
  );
}

const [cwd, dir] = [scratch(), writePlan([[], [1], [2]])];

/** Each makes an input, then reads it and checks what must hold of any answer. */
const READERS = {
  criteria: [
    damagedText,
    (text) => parseCriteria(text).every(({ line }) => /\[[ \t]?\]/.test(text.split(/\r\n?|\n/)[line - 1])),
  ],
  "blocked-by": [
    damagedText,
    (text) =>
      readBlockedBy(text, "acme/shop").every((n, i, all) => Number.isInteger(n) && n > (all[i - 1] ?? 0)),
  ],
  strokes: [
    () => damagedValue(REFUNDS_STROKE, 0.006),
    (stroke) => strokePacing(validateStroke(stroke)).writes >= stroke.actions.length,
  ],
  config: [
    () =>
      JSON.stringify(damagedValue(CONFIG, 0.02)).slice(0, random.chance(0.1) ? random.below(200) : undefined),
    (text) =>
      writeFileSync(join(cwd, "fleetgate.json"), text) ??
      Number.isInteger(loadConfig({ cwd, env: {} }, {}).pace.gap),
  ],
  plans: [
    () => times(3, () => (random.chance(0.3) ? `---\n${damagedText()}\n---\n` : "") + damagedText()),
    async (texts) => {
      for (const [i, name] of ["spec.md", "issues/01-step.md", "issues/02-step.md"].entries())
        writeFileSync(join(dir, name), texts[i]);
      const plan = await readPlanFolder(dir, "acme/shop");
      return plan.tickets.length === 3 && /^(.*\n){3}/.test(mermaidOf(diagramOf(nodesOfPlan(plan))));
    },
  ],
};

const [make, holds] = READERS[reader];
const tally = { read: 0, refused: 0 };
for (let run = 0; run < Number(runs); run++) {
  const input = make();
  try {
    assert(await holds(input));
    tally.read++;
  } catch (error) {
    if (!isFleetgateError(error))
      throw new Error(`Run ${run}: ${JSON.stringify(input).slice(0, 2000)}`, { cause: error });
    tally.refused++;
  }
}
assert.deepEqual(Object.keys(Object.prototype), []);
console.log(JSON.stringify(tally));
