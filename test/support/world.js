import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { createManualClock, createSandbox } from "../../lib/sandbox/mod.ts";
import { createFleet } from "../../mod.ts";

export const REPO = "acme/shop";
export const READY = "ready-for-agent";

const root = mkdtempSync(join(tmpdir(), "fleetgate-test-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new empty folder, outside any checkout. */
export const scratch = () => mkdtempSync(join(root, "dir-"));

/** A sandbox on a manual clock, with one repository. Each `fleet()` is a worker on a host of its own. */
export function createWorld({ clock = createManualClock(), ...sandbox } = {}) {
  const github = createSandbox({ clock, ...sandbox });
  const repo = github.addRepo(REPO);
  const events = [];
  const options = (given = {}) => ({
    repo: REPO,
    token: github.token,
    fetch: github.fetch,
    clock,
    cwd: root,
    env: { FLEETGATE_STATE_DIR: scratch() },
    onEvent: (event) => events.push(event),
    ...given,
  });
  return {
    clock,
    github,
    repo,
    events,
    options,
    run: clock.run,
    fleet: (given) => createFleet(options(given)),
    ticket: (seed) =>
      repo.addIssue({ title: "A Ticket", body: "- [ ] it works\n", labels: [READY], ...seed }),
    writes: () => github.requests.filter(({ write }) => write),
  };
}

export const numbers = (items) => items.map(({ number }) => number);
export const reasons = ({ skipped }) =>
  Object.fromEntries(skipped.map(({ number, reason }) => [number, reason]));
export const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
