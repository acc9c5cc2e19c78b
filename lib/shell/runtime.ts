import type { Clock } from "./ports/clock.ts";

/** What any part of the shell may need of the process that it runs in. */
export interface Runtime {
  readonly clock: Clock;
  /** From 0 up to 1. */
  random(): number;
  /** A collision-resistant hash, in hex. */
  digest(text: string): string;
}

/** `length` random letters and digits. */
export function randomId({ random }: Pick<Runtime, "random">, length: number): string {
  return Array.from({ length }, () => Math.floor(random() * 36).toString(36)).join("");
}

/** A wait that doubles with each failure, up to `mostMs`, and is spread so that rivals part ways. */
export function backoff(
  { random }: Pick<Runtime, "random">,
  firstMs: number,
  failures: number,
  mostMs: number,
): number {
  return Math.round(Math.min(firstMs * 2 ** failures, mostMs) * (0.1 + 0.9 * random()));
}

/** Runs `work`, and calls `beat` every `everyMs` until it ends or `beat` says to stop. A failed beat is skipped. */
export async function withHeartbeat<T>(
  clock: Clock,
  everyMs: number,
  beat: () => Promise<boolean>,
  work: () => Promise<T>,
): Promise<T> {
  const ended = new AbortController();
  const beating = (async () => {
    do await clock.sleep(everyMs, ended.signal);
    while (await beat().catch(() => true));
  })().catch(() => {});
  try {
    return await work();
  } finally {
    ended.abort(null);
    await beating;
  }
}
