import { isFleetgateError } from "../../core/errors.ts";
import { type LandingStep, landingStep, type Mergeability } from "../../core/run/landing.ts";
import type { Context } from "../context.ts";
import { persist } from "./persist.ts";

const POLL_MS = { first: 1000, most: 30_000 };

/** Lands commit `sha` of a pull request, and returns the step that ended the landing. */
export async function land(
  context: Context,
  number: number,
  sha: string,
  signal: AbortSignal,
): Promise<LandingStep> {
  const { platform, clock, config } = context;
  const repo = context.repo();
  const { autoMergeAllowed, mergeMethods } = await platform.repository(context, repo);
  const method = config.run.mergeMethod ?? mergeMethods[0] ?? "merge";
  const start = clock.now();
  let [readyAt, refused, pause] = [start, false, POLL_MS.first];

  /** Each of these is safe to send again, and the next look shows whether it worked. */
  const send = (route: string, parameters: Record<string, unknown>, abort?: AbortSignal) =>
    context.pacer
      .turn({ ...context, signal: abort ?? context.signal }, { content: false }, () =>
        platform.send(context, { repo, route, parameters }),
      )
      .then(
        () => true,
        (error) => {
          if (!isFleetgateError(error, "github-refused", "github-failed")) throw error;
          refused ||= error.code === "github-refused";
          return false;
        },
      );

  let autoMerging: string | undefined;
  try {
    for (;;) {
      const [pull] = (await persist(
        context,
        () => platform.mergeability(context, repo, [number]),
        signal,
      )) as [Mergeability];
      const now = clock.now();
      const overdue = now - start >= config.run.landTimeout;
      const next = landingStep(pull, {
        sha,
        readyFor: now - readyAt,
        settle: config.claims.settle,
        overdue,
        refused,
        autoMergeAllowed,
      });
      const pullRequestId = pull.node;
      autoMerging = pull.autoMerge && pull.state === "open" ? pullRequestId : undefined;

      switch (next.step) {
        case "mark-ready":
          await send("mutation markPullRequestReadyForReview", { pullRequestId }, signal);
          readyAt = clock.now();
          break;
        case "merge":
          if (await send(`PUT /pulls/${number}/merge`, { sha, merge_method: method }, signal))
            return { step: "done" };
          break;
        case "auto-merge":
          autoMerging = pullRequestId;
          // Refused, it was mergeable after all, and a plain merge is tried again.
          refused = await send(
            "mutation enablePullRequestAutoMerge",
            { pullRequestId, expectedHeadOid: sha, mergeMethod: method.toUpperCase() },
            signal,
          );
          break;
        case "wait":
          break;
        default:
          return next;
      }
      await clock.sleep(pause, signal);
      pause = Math.min(pause * 1.5, POLL_MS.most);
    }
  } finally {
    // Unwatched, it would merge whatever is pushed next.
    if (autoMerging) await send("mutation disablePullRequestAutoMerge", { pullRequestId: autoMerging });
  }
}
