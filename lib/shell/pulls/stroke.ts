import { sameName } from "../../core/names.ts";
import type { Stroke } from "../../core/strokes/op.ts";
import type { Context } from "../context.ts";
import { type SendOptions, type StrokeReport, write } from "../strokes/write.ts";
import { deliverTo, justOpened, passGate, viewOf } from "./open.ts";
import { reopenThroughGate } from "./reopen.ts";

/** How a Stroke is sent, and for which Claim. */
export interface GatedOptions
  extends Omit<SendOptions, "check" | "contested" | "admitPull" | "admitReopening"> {
  /** The Stroke's first `pr_create` in the call's repository uses this Claim's slot, and is its pull request. */
  readonly claim?: string;
}

/** Sends a Stroke, in which each pull request that is opened or reopened passes the Gate of its own repository. */
export function writeThroughGate(
  context: Context,
  stroke: Stroke,
  { claim, ...options }: GatedOptions = {},
): Promise<StrokeReport> {
  return write(context, stroke, {
    ...options,
    // No other host can know an id that is made here.
    contested: stroke?.requestId !== undefined,
    admitReopening: (place, send) => reopenThroughGate(context, { ...place, claim }, send),
    async admitPull({ repo, head, isFirstInRepo }, send) {
      const there = { ...context, repo: () => repo };
      const gate = claim !== undefined && isFirstInRepo && sameName(repo, context.repo()) ? { claim } : {};
      const view = await viewOf(there, gate);
      let made: Awaited<ReturnType<typeof send>>;
      await passGate(there, view, gate, {
        async open(check) {
          made = await send(check);
          return made ? [made.number] : [];
        },
      });
      if (view && made) await deliverTo(there, view, await justOpened(there, made, head));
    },
  });
}
