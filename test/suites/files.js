// Every test file is in one of two suites. A new one is quick unless it is listed here.
import { readdirSync } from "node:fs";

/** What starts real programs, or tries every case of something. Each such file gets a process of its own. */
const SLOW = [
  "cli/",
  "races/",
  "fuzz/",
  "simulation/",
  "types/",
  "adapters/doctor/",
  "adapters/github/openapi",
  "adapters/proxy/sockets",
  "adapters/stores/stores",
  "core/markdown/limits",
  "dashboard",
  "docs",
  "sandbox/gh",
  "shell/claims/crashes",
  "shell/claims/large",
  "shell/landing/failures",
  "shell/pace/runs",
  "shell/plans/publish",
  "shell/reconciler/landing",
  "shell/reconciler/renewal",
  "shell/run/repos",
  "shell/run/test-command",
  "shell/run/troubled-night",
  "shell/run/worktrees",
];

const all = readdirSync(new URL("..", import.meta.url), { recursive: true })
  .filter((name) => name.endsWith(".test.js"))
  .sort();

export const slow = all.filter((name) => SLOW.some((start) => name.startsWith(start)));
export const quick = all.filter((name) => !slow.includes(name));
export const core = all.filter((name) => name.startsWith("core/"));

/** Runs the tests of `names` in this process, since starting one takes longer than most files do. */
export async function load(names) {
  for (const name of names) await import(`../${name}`);
}
