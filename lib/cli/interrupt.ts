import process from "node:process";
import { exitOf } from "../adapters/host/wrapped.ts";
import { heedsHangUp } from "./hang-up.ts";

/** Ctrl-C and its kin, for a command that has leases to give back. */
export interface Interrupt {
  readonly signal: AbortSignal;
  /** The exit status that stands for the signal, once one has come. */
  readonly status: number | undefined;
  end(): void;
}

/** The first signal aborts. The second means now: whatever is held then lapses. */
export function catchInterrupt(): Interrupt {
  const signals: NodeJS.Signals[] = ["SIGINT", "SIGTERM"];
  if (heedsHangUp()) signals.push("SIGHUP");
  const controller = new AbortController();
  let status: number | undefined;
  function onSignal(signal: NodeJS.Signals): void {
    // A terminal that closes sends this twice: once by its shell, and once by the kernel.
    if (status && signal === "SIGHUP") return;
    if (status) process.exit(status);
    status = exitOf(null, signal);
    controller.abort();
  }
  for (const signal of signals) process.on(signal, onSignal);
  return {
    signal: controller.signal,
    get status() {
      return status;
    },
    end() {
      for (const signal of signals) process.off(signal, onSignal);
    },
  };
}
