import * as v from "valibot";
import { announce, type Ledger, type PaceRules } from "../../core/pace/ledger.ts";
import { type PaceRule, type Ready, timetable } from "../../core/pace/turns.ts";
import { MAX_ACTIONS } from "../../core/strokes/marker.ts";
import { HOUR_MS, timeOf } from "../../core/time.ts";
import type { Call, Context, DryRun } from "../context.ts";
import type { Store } from "../ports/store.ts";
import type { AsOf } from "../records/record.ts";
import { validate, whole } from "../validate.ts";

/** How long a write would wait, and for which rule. */
export interface Wait {
  readonly waitMs: number;
  readonly rule?: PaceRule;
}

/** Where an identity stands with the pace. */
export interface PaceStatus {
  readonly identity: string;
  /** Whose writes these figures count. */
  readonly reach: Store["reach"];
  readonly lastHour: number;
  readonly hourly: number;
  readonly nextWrite: Wait;
  readonly nextContent: Wait;
  readonly waiting: number;
  readonly batches: readonly {
    readonly remaining: number;
    readonly expiresAt: string;
    readonly mine: boolean;
  }[];
  readonly stoppedUntil: string | null;
}

type PaceContext = Call &
  Pick<Context, "config" | "pacer" | "sender" | "local"> & {
    platform: Pick<Context["platform"], "viewer">;
  };

/** The batch that `pace announce` opens for this caller. */
export const callerBatch = ({ sender }: Pick<Context, "sender">): string => `caller:${sender()}`;

/** `ready`, seen from `now`. */
export function waitOf({ at, rule }: Ready, now: number): Wait {
  return at > now ? { waitMs: at - now, rule } : { waitMs: 0 };
}

/** Reads the ledger, unless it is given the `fleet`'s. It asks GitHub nothing once the token's login is known. */
export async function paceStatus(context: PaceContext, fleet?: AsOf<Ledger>): Promise<PaceStatus> {
  const rules: PaceRules = context.config.pace;
  const { state, now } = fleet ?? (await context.pacer.read(context));
  const batch = state.batches.length > 0 ? callerBatch(context) : undefined;
  const next = (content: boolean) =>
    waitOf(timetable(state, [{ content, batch }], now, rules)[0] as Ready, now);
  return {
    identity: await context.platform.viewer(context),
    reach: fleet ? "fleet" : context.local.reach,
    lastHour: state.sent.length,
    hourly: rules.hourly,
    nextWrite: next(false),
    nextContent: next(true),
    waiting: state.waiters.length,
    batches: state.batches.map(({ id, remaining, expiresAt }) => ({
      remaining,
      expiresAt: timeOf(expiresAt),
      mine: id === batch,
    })),
    stoppedUntil: state.stop && state.stop.until > now ? timeOf(state.stop.until) : null,
  };
}

/** What `pace announce` recorded. */
export interface Announcement {
  readonly writes: number;
  readonly pacingMs: number;
}

/** Makes the caller's next `writes` a batch. */
export async function announceWrites(
  context: PaceContext,
  writes: number,
  { dryRun }: DryRun = {},
): Promise<Announcement> {
  const rules = context.config.pace;
  validate(whole(1, MAX_ACTIONS), writes, "The number of writes");
  const rule = (state: Ledger, now: number) =>
    [announce(state, callerBatch(context), writes, now, rules), null] as const;
  if (!dryRun) await (await context.pacer.ledger(context)).update(rule);
  return { writes, pacingMs: (writes - 1) * rules.batchGap };
}

/** Runs `work` as one write. `env` lets a child process call fleetgate without waiting for its parent. */
export async function execPaced<T>(
  context: PaceContext,
  work: (turn: { env: Record<string, string> }) => Promise<T>,
  { content = false, proxied = false }: { content?: boolean; proxied?: boolean } = {},
): Promise<T> {
  validate(v.function("Give an async function."), work, "The work");
  validate(v.boolean("Write true or false."), content, '"content"');
  const write = { content, batch: callerBatch(context) };
  if (!proxied) return context.pacer.turn(context, write, ({ id }) => work({ env: { FLEETGATE_TURN: id } }));
  // A Proxy gives each of the work's writes a turn, and would wait for this one. So it is waited for, and passed up.
  await context.pacer.turn(context, write, async ({ pass }) => pass());
  return work({ env: {} });
}

/** GitHub names waits of up to an hour, so one past this is a point in time, given by mistake. */
const LONGEST_STOP_MS = 24 * HOUR_MS;
const STOP_FIX = `Give the milliseconds to wait, from 0 to ${LONGEST_STOP_MS}, or nothing if GitHub named no time.`;
const stopSchema = v.optional(
  v.pipe(v.number(STOP_FIX), v.minValue(0, STOP_FIX), v.maxValue(LONGEST_STOP_MS, STOP_FIX)),
);

/** Stops the fleet after a rate-limit reply that fleetgate did not see. */
export async function stopFleet(
  context: PaceContext & Pick<Context, "brake">,
  waitMs?: number,
): Promise<void> {
  validate(stopSchema, waitMs, "The wait");
  // The stop goes on the ledger of the token's login, which must therefore be known.
  await context.platform.viewer(context);
  await context.brake.pull(waitMs);
}
