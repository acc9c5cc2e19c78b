import fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { up } from "empathic/find";
import type { Grading } from "../../core/claims/grades.ts";
import { FleetgateError, messageOf } from "../../core/errors.ts";
import { gradingIn } from "../../core/run/verdict.ts";
import type { Agent, Job } from "../../shell/run/agent.ts";
import { name, validate } from "../../shell/validate.ts";
import type { Connection } from "../connect.ts";
import { configPath } from "../host/config.ts";
import type { Host } from "../host/environment.ts";
import { ghRepoFor } from "../host/remotes.ts";
import { requireCommand } from "../host/wrapped.ts";
import { stateFolder } from "../setup.ts";
import { worktreeEnvironment } from "./job-environment.ts";
import { writeLauncher } from "./launcher.ts";
import { pruneLogs } from "./logs.ts";
import { runInGroup } from "./process-group.ts";

/** The grades are at the end of what verify prints; this much of it is read. */
const VERIFY_TAIL_BYTES = 2 ** 20;

/** Where programs are looked for when there is no PATH. */
const BARE_PATH = "/usr/bin:/bin";

/** The statuses with which a shell says that it could not start a program. */
const NOT_STARTED: Readonly<Record<number, string>> = {
  126: "a program that it names is not executable",
  127: "a program that it names was not found",
};

/** How one of a Job's commands differs from the others. */
interface Step {
  /** Whether `fleetgate` goes on the PATH, which only the CLI can offer. */
  readonly launcher?: boolean;
  /** Default: the Job's log. */
  readonly stdoutPath?: string;
  /** The value of `FLEETGATE_CHECKOUT`. */
  readonly checkout?: string;
}

const logsFolder = (host: Host) => join(stateFolder(host), "logs");
const checkoutOf = ({ cwd }: Host) => dirname(up(".git", { cwd }) ?? join(cwd, ".git"));

/** Where the output of a Claim's Job goes. */
export const logPath = ({ host, repo }: Connection, claim: string, ending = "log"): string =>
  join(logsFolder(host), repo(), `${claim}.${ending}`);

function environmentOf(context: Connection, job: Job, step: Step): NodeJS.ProcessEnv {
  const { host } = context;
  const inherited = job.cwd ? worktreeEnvironment(host.env, checkoutOf(host), job.cwd) : host.env;
  const env = {
    ...inherited,
    PWD: job.cwd ?? host.cwd,
    PATH: step.launcher
      ? `${writeLauncher(context)}${delimiter}${inherited.PATH || BARE_PATH}`
      : inherited.PATH,
    // Calls of fleetgate from inside the worktree must reach the same fleet.
    GH_REPO: ghRepoFor(host, context.repo()),
    FLEETGATE_CONFIG: configPath(host),
    FLEETGATE_STATE_DIR: stateFolder(host),
    FLEETGATE_TICKET: String(job.ticket.number),
    FLEETGATE_CLAIM: job.claim,
    FLEETGATE_BRANCH: job.branch,
    FLEETGATE_BRIEF: logPath(context, job.claim, "md"),
    FLEETGATE_CHECKOUT: step.checkout,
  };
  return Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
}

/** Runs one of a Job's commands. The brief reaches it as a file and on stdin, never through a shell. */
async function launch(context: Connection, job: Job, argv: readonly string[], step: Step): Promise<number> {
  const log = logPath(context, job.claim);
  const brief = logPath(context, job.claim, "md");
  fs.mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
  fs.writeFileSync(brief, job.brief);
  const env = environmentOf(context, job, step);
  const stdio = [
    fs.openSync(brief, "r"),
    fs.openSync(step.stdoutPath ?? log, "a+"),
    fs.openSync(log, "a+"),
  ] as const;
  try {
    return await runInGroup(argv, { cwd: job.cwd ?? context.host.cwd, env, stdio, signal: job.signal });
  } finally {
    for (const descriptor of stdio) fs.closeSync(descriptor);
  }
}

/** Runs a line in the shell. That it cannot start is no fault of the Ticket, and is thrown with `cannotStart`. */
async function launchLine(
  context: Connection,
  job: Job,
  { role, line, ...step }: Step & { role: "setup" | "verify"; line: string },
): Promise<number> {
  const log = logPath(context, job.claim);
  const cannotStart = (why: string) =>
    new FleetgateError(
      "invalid-input",
      `The ${role} command could not start: ${why}`,
      `Correct it, and run again. A script that it names must be executable, and committed if it runs in a worktree. See ${log}`,
      { cannotStart: true, log },
    );
  const exit = await launch(context, job, ["/bin/sh", "-c", line], step).catch((error) => {
    throw job.signal.aborted ? error : cannotStart(messageOf(error));
  });
  if (NOT_STARTED[exit]) throw cannotStart(`${NOT_STARTED[exit]} (status ${exit})`);
  return exit;
}

/** `setup` as a shell command, which is `run.setup` unless another is given. Nothing starts until a Job calls it. */
export function setupCommand(
  context: Connection,
  line = context.config.run.setup,
  step: Step = {},
): Agent["setup"] {
  if (line === undefined) return undefined;
  return (job) =>
    launchLine(context, job, { ...step, role: "setup", line, checkout: checkoutOf(context.host) });
}

/** The CLI's `setup`, `work` and `verify`, as commands. */
export function commandPlan(
  context: Connection,
  [program, ...args]: readonly string[],
  { setup, verify }: { setup?: string; verify?: string },
): Pick<Agent, "setup" | "work" | "verify"> {
  // Found from here, as the worktree may lack it.
  const command = [requireCommand(program), ...args];
  if (setup !== undefined) validate(name, setup, "The setup command");
  const step = { launcher: true };

  function work(job: Job): Promise<number> {
    try {
      pruneLogs(logsFolder(context.host), Date.now());
    } catch {
      // There are none yet, or they are not ours to delete. Neither is a reason to fail the Job.
    }
    return launch(context, job, command, step);
  }

  async function runVerify(job: Job, line: string): Promise<Grading> {
    const path = logPath(context, job.claim, "verify.log");
    const exit = await launchLine(context, job, { ...step, role: "verify", line, stdoutPath: path });
    if (exit !== 0) throw new Error(`it exited with status ${exit}`);
    const start = Math.max(0, fs.statSync(path).size - VERIFY_TAIL_BYTES);
    return gradingIn(await text(fs.createReadStream(path, { start }))) as Grading;
  }

  return {
    setup: setupCommand(context, setup, step),
    work,
    verify: verify === undefined ? undefined : (job) => runVerify(job, verify),
  };
}
