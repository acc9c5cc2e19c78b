import process from "node:process";
import { exitOf } from "../adapters/host/wrapped.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Ctrl-C and its kin, for a command that has leases to give back. */
export interface Interrupt {
  readonly signal: AbortSignal;
  /** The exit status that stands for the signal, once one has come. */
  readonly status: number | undefined;
  end(): void;
}

/** The first signal aborts. The second means now: whatever is held then lapses. */
export function catchInterrupt(): Interrupt {
  const controller = new AbortController();
  let status: number | undefined;
  function onSignal(signal: NodeJS.Signals): void {
    if (status) process.exit(status);
    status = exitOf(null, signal);
    controller.abort();
  }
  for (const signal of SIGNALS) process.on(signal, onSignal);
  return {
    signal: controller.signal,
    get status() {
      return status;
    },
    end() {
      for (const signal of SIGNALS) process.off(signal, onSignal);
    },
  };
}
