// What people and agents write: issue bodies, plans, Strokes, the config and the usage file.
import assert from "node:assert";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { connect } from "../../../lib/adapters/connect.ts";
import { loadConfig } from "../../../lib/adapters/host/config.ts";
import { readPlanFolder } from "../../../lib/adapters/plans/folder.ts";
import { collectUsage, usagePath } from "../../../lib/adapters/run/usage-file.ts";
import { diagramOf, mermaidOf, nodesOfPlan } from "../../../lib/core/tickets/diagram.ts";
import { REFUNDS_STROKE } from "../../../lib/sandbox/demo-project.ts";
import { readUsage } from "../../../lib/shell/run/usage.ts";
import { validateStroke } from "../../../lib/shell/strokes/schema.ts";
import { parseCriteria, readBlockedBy, strokePacing } from "../../../mod.ts";
import { writePlan } from "../../support/plans.js";
import { createWorld, REPO, scratch, times } from "../../support/world.js";
import { damagedText, damagedValue } from "../damage.js";

const BODIES = JSON.parse(
  readFileSync(new URL("../../fixtures/markdown-cases.json", import.meta.url)),
).cases.map(({ body }) => body);
const MARKDOWN = [
  ..."*_`~[]()<>|#:-\\&\t\n\r \0\ufeff\u00a0\u2028☕",
  ...["\ud83d", "- [ ] ", "Blocked by", "<!--", "-->", "```", "#01", "02-step.md", "---\n"],
  ...["blocked_by: [", "&a [*a]", "Status: ", "## Parent\n", "9".repeat(30)],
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

function damagedBody(random) {
  const body = times(1 + random.below(3), () => random.pick(BODIES)).join("\n");
  return damagedText(random, body, MARKDOWN, random.below(8));
}

export const criteria = (random) => ({
  make: () => damagedBody(random),
  read(text) {
    const lines = text.split(/\r\n?|\n/);
    for (const { line } of parseCriteria(text)) assert.match(lines[line - 1], /\[[ \t]?\]/);
  },
});

export const blockedBy = (random) => ({
  make: () => damagedBody(random),
  read: (text) =>
    assert(readBlockedBy(text, REPO).every((n, i, all) => Number.isInteger(n) && n > (all[i - 1] ?? 0))),
});

export function plans(random) {
  const dir = writePlan([[], [1], [2]]);
  const frontMatter = () => (random.chance(0.3) ? `---\n${damagedBody(random)}\n---\n` : "");
  return {
    make: () => times(3, () => frontMatter() + damagedBody(random)),
    async read(texts) {
      for (const [i, name] of ["spec.md", "issues/01-step.md", "issues/02-step.md"].entries())
        writeFileSync(join(dir, name), texts[i]);
      const plan = await readPlanFolder(dir, REPO);
      assert.equal(plan.tickets.length, 3);
      assert.match(mermaidOf(diagramOf(nodesOfPlan(plan))), /^(.*\n){3}/);
    },
  };
}

export const strokes = (random) => ({
  make: () => damagedValue(random, REFUNDS_STROKE, 0.006),
  read: (stroke) => assert(strokePacing(validateStroke(stroke)).writes >= stroke.actions.length),
});

export function config(random) {
  const cwd = scratch();
  const length = () => (random.chance(0.1) ? random.below(200) : undefined);
  return {
    make: () => JSON.stringify(damagedValue(random, CONFIG, 0.02)).slice(0, length()),
    read(text) {
      writeFileSync(join(cwd, "fleetgate.json"), text);
      assert(Number.isInteger(loadConfig({ cwd, env: {} }, {}).pace.gap));
    },
  };
}

/** A usage file is counted or has one notice, and is gone afterwards. */
export function usage(random) {
  const { options, events } = createWorld();
  const context = connect(options());
  const counted = [];
  const job = {
    claim: "1-abc",
    ticket: { number: 1 },
    reportUsage: (given) => counted.push(readUsage(context, 1, given)),
  };
  const path = usagePath(context, job);
  mkdirSync(dirname(path), { recursive: true });
  const pieces = [...'{}[]",-.9\n\0\ufeff', "e999", "null"];
  const json = () => JSON.stringify(damagedValue(random, { costUsd: 0.42, tokens: 1200 }, 0.1));
  return {
    make: () => damagedText(random, json(), pieces, random.below(2)),
    read(text) {
      writeFileSync(path, text);
      collectUsage(context, job);
      assert(!existsSync(path));
      const [amounts] = counted.splice(0);
      assert.equal(events.splice(0).length, amounts || text.trim() === "" ? 0 : 1);
      if (!amounts) return "refused";
      const { costUsd = 0, tokens = 0 } = amounts;
      assert(Number.isFinite(costUsd) && costUsd >= 0 && Number.isSafeInteger(tokens) && tokens >= 0);
    },
  };
}
