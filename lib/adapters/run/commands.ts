import * as v from "valibot";
import type { LastOutput } from "../../core/claims/evidence.ts";
import type { Grading } from "../../core/claims/grades.ts";
import { FleetgateError, messageOf } from "../../core/errors.ts";
import { LOG_TAIL } from "../../core/quoting.ts";
import { gradingIn } from "../../core/run/grading.ts";
import { limitIn } from "../../core/run/limit.ts";
import type { Agent, Job } from "../../shell/run/agent.ts";
import { name, validate } from "../../shell/validate.ts";
import type { Connection } from "../connect.ts";
import { checkoutAround, makeFolderFor } from "../host/folders.ts";
import { requireCommand } from "../host/wrapped.ts";
import type { FleetProxy } from "../proxy/fleet-proxy.ts";
import { withJobProxy } from "./job-proxy.ts";
import { keepOutput, withKeptOutput } from "./last-output.ts";
import { environmentOf, type LaunchOptions, launch, launchLine } from "./launch.ts";
import { logPath, logSize, logsFolder, logTail, pruneLogs } from "./logs.ts";
import { collectUsage, usagePath } from "./usage-file.ts";

/** The grades are at the end of what verify prints; this much of it is read. */
const VERIFY_TAIL_BYTES = 2 ** 20;

/** `setup` as a shell command, which is `run.setup` unless another is given. Nothing starts until a Job calls it. */
function setupCommand(
  context: Connection,
  line = context.config.run.setup,
  options: LaunchOptions,
): Agent["setup"] {
  if (line === undefined) return undefined;
  return (job) => launchLine(context, job, { ...options, role: "setup", line, seesCheckout: true });
}

/** One attempt at one Ticket, as `setup`, `work`, `test` and `verify` see it. */
export interface HostJob extends Job {
  /** The Job's Proxy. It starts when it is first asked for, and closes when your function ends. */
  proxy(): Promise<Omit<FleetProxy, "close">>;
}

type JobFunction<Result = unknown> = (job: HostJob) => Promise<Result>;

/** Gives a function its `job.proxy()`. What is no function is left for the Run to refuse. */
function offeringProxy<Result>(
  context: Connection,
  step: JobFunction<Result> | undefined,
  options: LaunchOptions,
): ((job: Job) => Promise<Result>) | undefined {
  if (typeof step !== "function") return step;
  return (job) => {
    const env = () => {
      makeFolderFor(usagePath(context, job));
      return environmentOf(context, job, options);
    };
    return withJobProxy(context, job, { ...options, env }, (proxy) => step({ ...job, proxy })).finally(() =>
      collectUsage(context, job),
    );
  };
}

/** What a Run does with each Ticket. Each part is a function, or a command whose output goes to the Job's log. */
export interface Commands {
  /** Does the work, up to an open pull request. To fail, throw or return an exit status other than 0. */
  work?(job: HostJob): Promise<unknown>;
  /** In place of `work`: the agent's program, with its arguments. */
  readonly command?: readonly string[];
  /** Prepares a new worktree: a function, or a line for the shell. Default: `run.setup`. */
  readonly setup?: JobFunction | string;
  /** A pass or fail before verify: a function, or a line for the shell. Default: `run.test`. */
  readonly test?: JobFunction | string;
  /** Grades every criterion: a function, or a line for the shell that prints the grades. */
  readonly verify?: JobFunction<Grading> | string;
  /** A program, with its arguments, that the commands find on their PATH as `fleetgate`. */
  readonly launcher?: readonly string[];
  /** Whether the commands reach GitHub through a Proxy, and hold only a placeholder token. Default: true. */
  readonly proxy?: boolean;
}

const argv = v.optional(v.array(v.string(), "Give the program and its arguments as an array."));
const commandsSchema = v.object({
  command: argv,
  launcher: argv,
  proxy: v.optional(v.boolean("Write true or false."), true),
});

/** A test as a shell command, with a log of its own. */
function testCommand(context: Connection, line: string, options: LaunchOptions): Agent["test"] {
  return async (job) => {
    const log = logPath(context, job.claim, "test.log");
    const exit = await launchLine(context, job, { ...options, role: "test", line, log });
    const passed = exit === 0 && !job.signal.aborted;
    keepOutput(context, job, "test", passed ? "" : await logTail(log, LOG_TAIL.bytes));
    return exit;
  };
}

/** Verify as a shell command. Its errors go to the Job's log, so that they never get between its grades. */
function verifyCommand(context: Connection, line: string, options: LaunchOptions): Agent["verify"] {
  return async (job) => {
    const log = logPath(context, job.claim);
    const stdoutPath = logPath(context, job.claim, "verify.log");
    const since = logSize(log);
    const exit = await launchLine(context, job, { ...options, role: "verify", line, stdoutPath });
    const printed = await logTail(stdoutPath, VERIFY_TAIL_BYTES);
    keepOutput(context, job, "verify", `${await logTail(log, LOG_TAIL.bytes, since)}\n${printed}`);
    if (exit !== 0) throw new Error(`it exited with status ${exit}`);
    return gradingIn(printed) as Grading;
  };
}

/** A function prints nothing that could be kept, so what it throws is its output. */
function keepingError<Result>(
  context: Connection,
  role: LastOutput["role"],
  check: ((job: Job) => Promise<Result>) | undefined,
): typeof check {
  // What is no function is left for the Run to refuse.
  if (typeof check !== "function") return check;
  return async (job) => {
    keepOutput(context, job, role, "");
    try {
      return await check(job);
    } catch (error) {
      keepOutput(context, job, role, messageOf(error));
      throw error;
    }
  };
}

/** `setup`, `work`, `test` and `verify` as functions. */
export function agentOf(
  context: Connection,
  given: Commands & Pick<Agent, "land">,
  checkout = checkoutAround(context.host.cwd) ?? context.host.cwd,
): Pick<Agent, "setup" | "setupLog" | "work" | "test" | "verify"> {
  const { work, setup, test = context.config.run.test, verify } = given;
  const { command, launcher, proxy } = validate(commandsSchema, given, "The Run");
  if (command && work) {
    throw new FleetgateError("invalid-input", 'The Run has both "work" and "command"', "Give one of them.");
  }
  if (typeof setup === "string") validate(name, setup, "The setup command");
  if (test !== undefined && typeof test !== "function") validate(name, test, "The test command");
  // A merge by the agent would come before the checks that it is meant to pass.
  const options = { launcher, proxy, checkout, refuseMerges: Boolean(test || verify || given.land) };

  function workOf([program, ...args]: readonly string[]): Agent["work"] {
    // Found from here, as the worktree may lack it.
    const found = [requireCommand(program), ...args];
    return async (job) => {
      try {
        pruneLogs(logsFolder(context.host), Date.now());
      } catch {
        // There are none yet, or they are not ours to delete. Neither is a reason to fail the Job.
      }
      const log = logPath(context, job.claim);
      const since = logSize(log);
      const exit = await launch(context, job, found, options);
      if (exit === 0) return exit;
      const limit = limitIn(await logTail(log, LOG_TAIL.bytes, since), context.config.run.limitPattern);
      // The Run knows a limit by the words of what is thrown.
      if (limit !== undefined) throw new Error(limit);
      return exit;
    };
  }

  // With neither, the Run itself refuses.
  const agent = command ? workOf(command) : (offeringProxy(context, work, options) as Agent["work"]);
  return {
    setup:
      setup === undefined || typeof setup === "string"
        ? setupCommand(context, setup, options)
        : offeringProxy(context, setup, options),
    setupLog: typeof setup === "function" ? undefined : (job) => logPath(context, job.claim),
    work: typeof agent === "function" ? (job) => agent(withKeptOutput(context, job)) : agent,
    test:
      typeof test === "string"
        ? testCommand(context, test, options)
        : keepingError(context, "test", offeringProxy(context, test, options)),
    verify:
      typeof verify === "string"
        ? verifyCommand(context, verify, options)
        : keepingError(context, "verify", offeringProxy(context, verify, options)),
  };
}
