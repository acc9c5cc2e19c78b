import type { Entry } from "../../core/claims/board.ts";
import { writesToFinish } from "../../core/claims/costs.ts";
import { roomAt } from "../../core/pace/turns.ts";
import type { Context } from "../context.ts";
import { throttled } from "./brake.ts";
import { outlook } from "./outlook.ts";

/** What is needed may shrink during a wait, so it is asked again this often. */
const ASK_AGAIN_MS = 60_000;

/** How many Tickets are wanted. */
export interface Appetite {
  room(): number;
}

/** The entries on the other boards of a call on several repositories. One that cannot be read makes no writes either. */
async function entriesElsewhere(context: Context): Promise<Entry[]> {
  const boards = new Set(context.repos?.map(context.boardOf));
  boards.delete(context.boardOf(context.repo()));
  const read = await Promise.allSettled([...boards].map((board) => board.read(context)));
  return read.flatMap((end) => (end.status === "fulfilled" ? end.value.state.entries : []));
}

/** Waits until the hour has room to finish one more Ticket beside all that this identity holds, and returns how many more fit. */
export async function awaitRoom(context: Context, appetite: Appetite): Promise<number> {
  const { clock, config } = context;
  const board = context.boardOf(context.repo());
  let told = false;
  for (;;) {
    const login = await context.platform.viewer(context);
    const { state: own, now: storeTime } = await board.read(context);
    const seen = { board: own, skew: storeTime - clock.now() };
    const { state, now } = await outlook(context, seen);
    const held = { entries: [...own.entries, ...(await entriesElsewhere(context))] };
    const fitsAt = (more: number) =>
      roomAt(state, writesToFinish(held, login, more, storeTime), now, config.pace);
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
