import fs from "node:fs";
import type { Job } from "../../shell/run/agent.ts";
import type { Connection } from "../connect.ts";
import type { Host } from "../host/environment.ts";
import { makeFolderFor } from "../host/folders.ts";
import { type FleetProxy, loadProxy } from "../proxy/fleet-proxy.ts";
import { logPath } from "./logs.ts";

/** What a Job's Proxy refuses, beside the writes of a lost Claim. */
export interface Fences {
  readonly refuseMerges: boolean;
}

function addToLog(context: Connection, job: Job, line: string): void {
  const log = logPath(context, job.claim);
  try {
    makeFolderFor(log);
    fs.appendFileSync(log, `[fleetgate: ${line}]\n`);
  } catch {
    // The write has been made, and a full disk must not keep its reply from the agent.
  }
}

/** Runs one step of a Job. Its Proxy starts only if the step asks for it, and closes when the step ends. */
export async function withJobProxy<T>(
  context: Connection,
  job: Job,
  { env, refuseMerges }: Fences & { env(): Host["env"] },
  step: (proxy: () => Promise<FleetProxy>) => Promise<T>,
): Promise<T> {
  let started: Promise<FleetProxy> | undefined;
  try {
    return await step(() => {
      started ??= loadProxy(context, {
        claim: job.claim,
        refuseMerges,
        env: env(),
        onWrite: (line) => addToLog(context, job, line),
      });
      return started;
    });
  } finally {
    // If it failed to start, the step has been told.
    if (started) await (await started.catch(() => undefined))?.close();
  }
}
