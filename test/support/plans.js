import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./world.js";

const pad = (n) => String(n).padStart(2, "0");

/** Adds Ticket `n` to a plan, naming its blockers in several of the ways that planners do. */
export function addTicketFile(dir, n, blockers, title = `Step ${n}`) {
  const forms = [(b) => `#${pad(b)}`, (b) => `\`issues/${pad(b)}-step.md\``, (b) => `Issue ${b}`];
  const listed = blockers.map((b) => `- ${forms[(n + b) % forms.length](b)}\n`).join("") || "None\n";
  writeFileSync(
    join(dir, "issues", `${pad(n)}-step.md`),
    `# ${title}\n\nPart ${n}.\n\n- [ ] step ${n} works\n\n## Blocked by\n\n${listed}`,
  );
}

/** Writes a plan whose Ticket `i + 1` is blocked by `graph[i]`, and returns its folder. */
export function writePlan(
  graph,
  { name = "refunds", spec = "# Refunds\n\nMoney back. It starts with #01.\n" } = {},
) {
  const dir = join(scratch(), name);
  mkdirSync(join(dir, "issues"), { recursive: true });
  if (spec) writeFileSync(join(dir, "spec.md"), spec);
  for (const [i, blockers] of graph.entries()) addTicketFile(dir, i + 1, blockers);
  return dir;
}
