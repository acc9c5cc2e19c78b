import fs from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import type { Grading } from "../../core/claims/grades.ts";
import { gradingIn } from "../../core/run/verdict.ts";
import type { Job, Plan } from "../../shell/run/attempt.ts";
import type { Connection } from "../connect.ts";
import { configPath } from "../host/config.ts";
import { requireCommand } from "../host/wrapped.ts";
import { stateFolder } from "../setup.ts";
import { runInGroup } from "./process-group.ts";

/** The grades are at the end of what verify prints; this much of it is read. */
const VERIFY_TAIL_BYTES = 2 ** 20;

/** Where the output of a Claim's Job goes. */
export const logPath = ({ host, repo }: Connection, claim: string): string =>
  join(stateFolder(host), "logs", repo(), `${claim}.log`);

/** `work` and `verify` as commands. The brief reaches them as a file and on stdin, never through a shell. */
export function commandPlan(
  context: Connection,
  [program, ...args]: readonly string[],
  verify?: string,
): Pick<Plan, "work" | "verify"> {
  const { host } = context;
  // Found from here, as the worktree may lack it.
  const command = [requireCommand(program), ...args];

  async function launch(job: Job, argv: readonly string[], stdoutPath?: string): Promise<number> {
    const log = logPath(context, job.claim);
    const brief = log.replace(/\.log$/, ".md");
    fs.mkdirSync(resolve(log, ".."), { recursive: true, mode: 0o700 });
    fs.writeFileSync(brief, job.brief);
    // Calls of fleetgate from inside the worktree must reach the same fleet.
    const env = {
      ...host.env,
      GH_REPO: context.repo(),
      FLEETGATE_CONFIG: configPath(host),
      FLEETGATE_STATE_DIR: stateFolder(host),
      FLEETGATE_TICKET: String(job.ticket.number),
      FLEETGATE_CLAIM: job.claim,
      FLEETGATE_BRANCH: job.branch,
      FLEETGATE_BRIEF: brief,
    };
    const stdio = [
      fs.openSync(brief, "r"),
      fs.openSync(stdoutPath ?? log, "a"),
      fs.openSync(log, "a"),
    ] as const;
    try {
      return await runInGroup(argv, { cwd: job.cwd ?? host.cwd, env, stdio, signal: job.signal });
    } finally {
      for (const descriptor of stdio) fs.closeSync(descriptor);
    }
  }

  async function runVerify(job: Job, line: string): Promise<Grading> {
    const path = logPath(context, job.claim).replace(/\.log$/, ".verify.log");
    const exit = await launch(job, ["/bin/sh", "-c", line], path);
    if (exit !== 0) throw new Error(`it exited with status ${exit}`);
    const start = Math.max(0, fs.statSync(path).size - VERIFY_TAIL_BYTES);
    return gradingIn(await text(fs.createReadStream(path, { start }))) as Grading;
  }

  return {
    work: (job) => launch(job, command),
    verify: verify === undefined ? undefined : (job) => runVerify(job, verify),
  };
}
