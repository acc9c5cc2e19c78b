import { writesToFinish } from "../../core/claims/costs.ts";
import { roomAt } from "../../core/pace/turns.ts";
import type { Context } from "../context.ts";
import { throttled } from "./brake.ts";

/** What is needed may shrink during a wait, so it is asked again this often. */
const ASK_AGAIN_MS = 60_000;

/** How many Tickets are wanted, and how many are in hand. */
export interface Appetite {
  room(): number;
  except?(): readonly number[];
}

/** Waits until the hour has room to finish one more Ticket beside those in hand, and returns how many more fit. */
export async function awaitRoom(context: Context, appetite: Appetite): Promise<number> {
  const { clock, config } = context;
  let told = false;
  for (;;) {
    const { state, now } = await context.pacer.read(context);
    const fitsAt = (more: number) =>
      roomAt(state, writesToFinish(appetite.except?.().length ?? 0, more), now, config.pace);
    const at = fitsAt(1);
    if (at <= now || appetite.room() === 0) {
      let more = appetite.room();
      while (more > 1 && fitsAt(more) > now) more--;
      return more;
    }
    if (at - now > context.maxWait) throw throttled({ at, rule: "hour" });
    if (!told) context.emit({ type: "wait", rule: "hour", until: clock.now() + at - now });
    told = true;
    await clock.sleep(Math.min(at - now, ASK_AGAIN_MS), context.signal);
  }
}
