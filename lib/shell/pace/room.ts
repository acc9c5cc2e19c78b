import { roomAt } from "../../core/pace/turns.ts";
import type { Context } from "../context.ts";
import { throttled } from "./brake.ts";

/** What is needed may shrink during a wait, so it is asked again this often. */
const ASK_AGAIN_MS = 60_000;

/**
 * Waits until the hour has room for `writes()` more. Call it before taking a lease: keeping one alive through
 * the wait would itself cost writes, and could put the end of the wait off for ever.
 */
export async function awaitRoom(context: Context, writes: () => number = () => 1): Promise<void> {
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
