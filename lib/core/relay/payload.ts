import { FleetgateError } from "../errors.ts";
import { ORDINARY_CEILING_MS } from "../pace/budget.ts";
import type { Action } from "../strokes/op.ts";
import type { StrokePacing } from "../strokes/pacing.ts";
import { MINUTE_MS, minutes } from "../time.ts";

/** The `event_type` of a Relay's dispatch. */
export const EVENT_TYPE = "fleetgate-stroke";

/** The most actions that one dispatch carries. */
export const MAX_RELAYED = 20;

/** GitHub takes a payload under 64 kB. */
const MAX_PAYLOAD_BYTES = 64_000;

/** How long a sender looks for its run. */
export const APPEAR_MS: number = 3 * MINUTE_MS;

/** How long a sender lets its run queue behind others. */
export const QUEUE_MS: number = 120 * MINUTE_MS;

/** A Stroke on its way to the Relay. */
export interface Payload {
  readonly version: 1;
  readonly requestId: string;
  /** Tells this sending's run from those of earlier ones. */
  readonly dispatchId: string;
  /** The Claim whose pull request the Stroke opens. */
  readonly claim?: string;
  /** GitHub's time, in Unix milliseconds. The sender's patience counts from here. */
  readonly sentAt: number;
  readonly actions: readonly Action[];
}

/** How long a sender waits for a run once it has started: the ordinary ceiling, and exactly the pacing. */
export function ceilingMs({ pacingMs }: StrokePacing): number {
  return ORDINARY_CEILING_MS + pacingMs;
}

/** Throws unless one run can carry out a Stroke of `actions` actions. Packer and executor both ask. */
export function requireRelayable(
  actions: number,
  { fits, batchWrites, pacingMs, budgetMs }: StrokePacing,
): void {
  const refuse = (why: string) =>
    new FleetgateError(
      "invalid-input",
      why,
      'Send it with a direct "write", or run "pace announce N" and send the writes one by one.',
    );
  if (actions > MAX_RELAYED)
    throw refuse(`The Relay takes at most ${MAX_RELAYED} actions, and this Stroke has ${actions}`);
  if (!fits)
    throw refuse(
      `A batch of ${batchWrites} writes paces for ${minutes(pacingMs)}, over the Relay's budget of ${minutes(budgetMs)}`,
    );
}

/** Throws unless GitHub takes a dispatch of `payload`. */
export function requireDispatchable(payload: Payload): void {
  const bytes = new TextEncoder().encode(JSON.stringify(payload)).length;
  if (bytes < MAX_PAYLOAD_BYTES) return;
  throw new FleetgateError(
    "invalid-input",
    `The Stroke is ${bytes} bytes, and a dispatch must be under ${MAX_PAYLOAD_BYTES}`,
    'Split it, or send it with a direct "write".',
  );
}

/**
 * Whether the sender has stopped waiting for a run that starts at `now`. It gives up early on a run that it never
 * sees, which is one created at the very end of its search or later.
 */
export function senderGaveUp({ sentAt }: Pick<Payload, "sentAt">, createdAt: number, now: number): boolean {
  return now > sentAt + QUEUE_MS || createdAt > sentAt + APPEAR_MS / 2;
}
