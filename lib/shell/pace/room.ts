import { LEASED_WRITE, roomAt, stretchOf } from "../../core/pace/turns.ts";
import type { Context } from "../context.ts";
import { throttled } from "./brake.ts";

/** What is needed may shrink during a wait, so it is asked again this often. */
const ASK_AGAIN_MS = 60_000;

/** Whether a change to a lease is a write to GitHub, and so counts toward the hour. */
export const leasesAreWrites = (_context: Context): boolean => false;

/** How much longer than usual a lease must now be renewed for. */
export async function stretchMs(context: Context): Promise<number> {
  if (!leasesAreWrites(context)) return 0;
  const { state, now } = await context.pacer.read(context);
  return stretchOf(state, now, context.config.pace);
}

/** A lease, and one write under it. */
const leasedWrite = (context: Context) => (leasesAreWrites(context) ? LEASED_WRITE : 1);

/**
 * How long until the hour has room for `writes` more. It throws if that is past `maxWait`, so ask before a lease is
 * written: a caller who keeps trying would otherwise keep the hour full with those writes alone.
 */
export async function requireRoom(context: Context, writes = leasedWrite(context)): Promise<number> {
  const { state, now } = await context.pacer.read(context);
  const at = roomAt(state, writes, now, context.config.pace);
  if (at - now > context.maxWait) throw throttled({ at, rule: "hour" });
  return at - now;
}

/** Waits for that room, as keeping a lease alive through the wait would itself cost writes. */
export async function awaitRoom(context: Context, writes?: () => number): Promise<void> {
  const { clock } = context;
  for (let first = true; ; first = false) {
    const waitMs = await requireRoom(context, writes?.());
    if (waitMs === 0) return;
    if (first) context.emit({ type: "wait", rule: "hour", until: clock.now() + waitMs });
    await clock.sleep(Math.min(waitMs, ASK_AGAIN_MS), context.signal);
  }
}
