import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createFleet } from "../adapters/fleet.ts";
import type { FleetOptions } from "../adapters/setup.ts";
import { EXIT, exitCodeOf } from "../core/errors.ts";
import { annotationsOf } from "../core/relay/outcome.ts";
import type { Runner } from "./actions/records.ts";

/**
 * The real executor as the runner of an installed Relay workflow. Like a hosted runner, each run starts on an
 * empty disk. Give it the sandbox's `fetch` and `clock`.
 */
export function relayRunner(options: FleetOptions): Runner {
  return async ({ event, env, signal, print }) => {
    const cwd = mkdtempSync(join(tmpdir(), "fleetgate-runner-"));
    try {
      const fleet = createFleet({ ...options, signal, cwd, env: { ...env, FLEETGATE_STATE_DIR: cwd } });
      const outcome = await fleet.relay.execute({ event });
      if (!signal.aborted) for (const line of annotationsOf(outcome)) print(line);
      return outcome.error ? exitCodeOf(outcome.error.code) : EXIT.done;
    } finally {
      rmSync(cwd, { recursive: true, force: true });
    }
  };
}
