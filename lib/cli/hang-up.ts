import { closeSync } from "node:fs";
import process from "node:process";
import { isatty } from "node:tty";
import { once } from "../shell/once.ts";

const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;

/** The standard descriptors that were terminals when the command started. */
const terminals = once(() => [STDIN, STDOUT, STDERR].filter((descriptor) => isatty(descriptor)));

/**
 * Whether a hang-up concerns this process, which is so if it started with an output on a terminal. `nohup` ignores the
 * signal for its command, but Node undoes that as it starts, so the redirected outputs are the only sign left of it.
 */
export const heedsHangUp = (): boolean => terminals().some((descriptor) => descriptor !== STDIN);

/** Lets the process go on after a hang-up if it was started as `nohup` starts it, and end properly with its terminal gone. */
export function outliveTerminal(): void {
  if (!heedsHangUp()) process.on("SIGHUP", () => {});
  // As it exits, Node restores each terminal that is still open, and aborts if one has gone.
  process.on("exit", () => {
    for (const descriptor of terminals()) if (!isatty(descriptor)) closeSync(descriptor);
  });
}
