import fs from "node:fs";
import * as v from "valibot";
import { type LastOutput, withLastOutput } from "../../core/claims/evidence.ts";
import { endOfLog } from "../../core/quoting.ts";
import type { Job } from "../../shell/run/agent.ts";
import type { Connection } from "../connect.ts";
import { makeFolderFor } from "../host/folders.ts";
import { logPath } from "./logs.ts";

// It lies among the logs, and not in a store, because a store may be shared with other hosts.
const pathOf = (context: Connection, { ticket }: Job) => logPath(context, `${ticket.number}-output`, "json");

const keptSchema = v.object({
  branch: v.string(),
  role: v.picklist(["test", "verify"]),
  attempt: v.number(),
  output: v.string(),
});

/** Keeps the end of `output` for the Ticket's next attempt, in place of what was kept. */
export function keepOutput(context: Connection, job: Job, role: LastOutput["role"], output: string): void {
  const path = pathOf(context, job);
  const end = endOfLog(context.secrets.scrub(output));
  try {
    fs.rmSync(path, { force: true });
    if (end === "") return;
    makeFolderFor(path);
    fs.writeFileSync(path, JSON.stringify({ branch: job.branch, role, attempt: job.attempt, output: end }));
  } catch {
    // A full disk must not change what the test or verify said.
  }
}

/** `job`, with the output that was kept in its brief. Output about another branch is of work that was set aside. */
export function withKeptOutput(context: Connection, job: Job): Job {
  try {
    const kept = v.parse(keptSchema, JSON.parse(fs.readFileSync(pathOf(context, job), "utf8")));
    return kept.branch === job.branch ? { ...job, brief: withLastOutput(job.brief, kept) } : job;
  } catch {
    // There is none, or its Run died while writing it.
    return job;
  }
}
