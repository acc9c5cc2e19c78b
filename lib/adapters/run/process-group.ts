import { spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import { exitOf } from "../host/wrapped.ts";
import { cutLog, isOverCap } from "./logs.ts";

/** How long a group has to end by itself once it is asked to. */
const KILL_AFTER_MS = 5000;

/** How often the logs are measured. A pipe would cap them exactly, but Node's are sockets, on which `> /dev/stderr` fails. */
const MEASURE_EVERY_MS = 200;

/** Its input is a pipe from this process, which ends when we close it or die, even by `kill -9`. */
const WATCHDOG = 'read -r _; kill -s KILL -- "-$0"';

/** A command to run. The descriptors are open files; the two outputs are logs, open to read and append. */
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
  const signalAll = (name: NodeJS.Signals) => {
    try {
      process.kill(-Number(child.pid), name);
    } catch {
      // It has just ended.
    }
  };
  const stop = () => {
    timer = setTimeout(killAll, KILL_AFTER_MS);
    signalAll("SIGTERM");
  };
  const capLogs = () => {
    for (const log of stdio.slice(1)) {
      if (!isOverCap(log)) continue;
      // Paused, so that none of its latest output is lost in the cut.
      signalAll("SIGSTOP");
      try {
        cutLog(log);
      } catch {
        // A full disk must not end the Run from inside a timer. The next measure tries again.
      }
      signalAll("SIGCONT");
    }
  };
  const measuring = setInterval(capLogs, MEASURE_EVERY_MS);
  signal.addEventListener("abort", stop);
  try {
    const [code, killedBy] = await exited;
    return exitOf(code, killedBy);
  } finally {
    signal.removeEventListener("abort", stop);
    clearTimeout(timer);
    clearInterval(measuring);
    capLogs();
    killAll();
    await swept;
  }
}
