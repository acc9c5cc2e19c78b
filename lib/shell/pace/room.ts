import { roomAt, SWAP_WRITES, stretchOf } from "../../core/pace/turns.ts";
import type { Context } from "../context.ts";
import { throttled } from "./brake.ts";

/** What is needed may shrink during a wait, so it is asked again this often. */
const ASK_AGAIN_MS = 60_000;

/** Whether a change to a lease is a write to GitHub, and so counts toward the hour. */
export const leasesAreWrites = (context: Context): boolean => context.leases() !== context.local;

/** How much longer than usual a lease must now be renewed for. */
export async function stretchMs(context: Context): Promise<number> {
  if (!leasesAreWrites(context)) return 0;
  const { state, now } = await (await context.pacer.ledger()).read();
  return stretchOf(state, now, context.config.pace);
}

/**
 * Waits until the hour has room for `writes()` more: by default, a lease and one write under it. Call it before
 * taking the lease, as keeping one alive through the wait would itself cost writes.
 */
export async function awaitRoom(
  context: Context,
  writes = () => 1 + (leasesAreWrites(context) ? SWAP_WRITES : 0),
): Promise<void> {
  const { clock, config } = context;
  const ledger = await context.pacer.ledger();
  for (let first = true; ; first = false) {
    const { state, now } = await ledger.read();
    const at = roomAt(state, writes(), now, config.pace);
    if (at <= now) return;
    if (at - now > config.pace.maxWait) throw throttled({ at, rule: "hour" });
    if (first) context.emit({ type: "wait", rule: "hour", until: clock.now() + at - now });
    await clock.sleep(Math.min(at - now, ASK_AGAIN_MS), context.signal);
  }
}
