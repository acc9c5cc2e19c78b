import { spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import { exitOf } from "../host/wrapped.ts";

/** How long a group has to end by itself once it is asked to. */
const KILL_AFTER_MS = 5000;

/** Its input is a pipe from this process, which ends when we close it or die, even by `kill -9`. */
const WATCHDOG = 'read -r _; kill -s KILL -- "-$0"';

/** A command to run. The descriptors are open files. */
export interface Launch {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly stdio: readonly [number, number, number];
  readonly signal: AbortSignal;
}

/** Runs a command in a process group of its own, of which nothing outlives the command, `signal`, or this process. */
export async function runInGroup(
  [command = "", ...args]: readonly string[],
  { cwd, env, stdio, signal }: Launch,
): Promise<number> {
  signal.throwIfAborted();
  const child = spawn(command, args, { cwd, env, stdio: [...stdio], detached: true });
  const exited = once(child, "exit");
  if (child.pid === undefined) return exited.then(() => 127);

  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, String(child.pid)], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  const swept = once(watchdog, "exit");
  const killAll = () => watchdog.stdin.on("error", () => {}).end();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = () => {
    timer = setTimeout(killAll, KILL_AFTER_MS);
    try {
      process.kill(-Number(child.pid), "SIGTERM");
    } catch {
      // It has just ended.
    }
  };
  signal.addEventListener("abort", stop);
  try {
    const [code, killedBy] = await exited;
    return exitOf(code, killedBy);
  } finally {
    signal.removeEventListener("abort", stop);
    clearTimeout(timer);
    killAll();
    await swept;
  }
}
