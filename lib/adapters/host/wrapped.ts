import { constants } from "node:os";
import { resolve } from "node:path";
import process from "node:process";
import { x } from "tinyexec";
import which from "which";
import { FleetgateError } from "../../core/errors.ts";

/** Enough of a command's last words to hold GitHub's refusal. */
const TAIL = 4000;

/** How a wrapped command ended. */
export interface CommandEnd {
  /** As a shell reports it: 128 and up for a signal. */
  readonly exit: number;
  readonly stderrTail: string;
}

/** The full path of `command`. Throws unless it can be run, so that a slip costs no turn, slot or Claim. */
export function requireCommand(command: string | undefined): string {
  const found = command && which.sync(command, { nothrow: true });
  if (found) return resolve(found);
  throw new FleetgateError(
    "invalid-input",
    command ? `The command "${command}" was not found` : "A command is missing",
    "Name a program on the PATH after --, with its arguments.",
  );
}

/** A process's end as one number. */
export function exitOf(code: number | null | undefined, signal: NodeJS.Signals | null | undefined): number {
  return code ?? 128 + (signal ? constants.signals[signal] : 0);
}

/** Runs a command on this process's terminal, with no shell. `stdout` is the descriptor that it prints to. */
export async function runWrapped(
  [command = "", ...args]: readonly string[],
  { env, stdout, signal }: { env: Record<string, string>; stdout: 1 | 2; signal?: AbortSignal },
): Promise<CommandEnd> {
  const child = x(command, args, {
    signal,
    nodePath: false,
    nodeOptions: { env, killSignal: "SIGKILL", stdio: ["inherit", stdout, "pipe"] },
  }).process;
  let stderrTail = "";
  child?.stderr?.on("data", (chunk) => {
    process.stderr.write(chunk);
    stderrTail = (stderrTail + chunk).slice(-TAIL);
  });
  return new Promise((ended) =>
    child?.on("close", (code, signal) => ended({ exit: exitOf(code, signal), stderrTail })),
  );
}
