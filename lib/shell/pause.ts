import * as v from "valibot";
import { type Paused, pausedOf } from "../core/claims/pause.ts";
import { isFleetgateError } from "../core/errors.ts";
import { type WithFailures, withFailures } from "../core/repos.ts";
import { landOnce } from "./claims/land.ts";
import type { Context, DryRun } from "./context.ts";
import { inEach, type Several } from "./repos.ts";
import { trimmedName, validate } from "./validate.ts";

/** Every swap carries the reason. */
const LONGEST_REASON = 500;

const reasonSchema = v.optional(
  v.pipe(trimmedName, v.maxLength(LONGEST_REASON, `Write at most ${LONGEST_REASON} characters.`)),
);

/** Why the fleet is paused. */
export interface PauseOptions extends DryRun {
  readonly reason?: string;
}

/** How the fleet stands after `pause` or `resume`. */
export interface PauseReport extends WithFailures {
  readonly paused: Paused | null;
  /** False if it stood so already. */
  readonly changed: boolean;
}

/** A merge queue would go on merging, and no Run may be following what the fleet put there. */
async function leaveMergeQueue(context: Context): Promise<void> {
  try {
    await landOnce(context, ({ lease }) => lease.checked?.sent === "enqueue");
  } catch (error) {
    if (!isFleetgateError(error)) throw error;
    const message = `a pull request may still be in the merge queue, so pause again: ${error.message}`;
    context.emit({ type: "notice", message });
  }
}

/** Stops new Claims and merges on every host of the store. `by` is who asked, if not the token's owner. */
export async function pause(
  context: Context,
  options: PauseOptions & { readonly by?: string } = {},
): Promise<PauseReport> {
  const reason = validate(reasonSchema, options.reason, "The reason");
  const by = options.by ?? (await context.platform.viewer(context));
  const report = await context.boardOf(context.repo()).commit<PauseReport>(context, (board, now) => {
    if (board.pause && (reason === undefined || reason === board.pause.reason))
      return { result: { paused: pausedOf(board.pause), changed: false } };
    const pause = { reason, by, at: board.pause?.at ?? now };
    return {
      moves: options.dryRun ? [] : [{ type: "pause", pause }],
      result: { paused: pausedOf(pause), changed: true },
    };
  });
  if (!options.dryRun) await leaveMergeQueue(context);
  return report;
}

/** Ends a pause. */
export function resume(context: Context, { dryRun }: DryRun = {}): Promise<PauseReport> {
  return context.boardOf(context.repo()).commit<PauseReport>(context, ({ pause }) => ({
    moves: pause && !dryRun ? [{ type: "pause" }] : [],
    result: { paused: null, changed: pause !== undefined },
  }));
}

/** Pauses or resumes several repositories, each of which may have a board of its own. */
export async function switchEach(
  contexts: Several<Context>,
  act: (context: Context) => Promise<PauseReport>,
): Promise<PauseReport> {
  const { answers, failed } = await inEach(contexts, act);
  return {
    paused: answers[0].paused,
    changed: answers.some(({ changed }) => changed),
    ...withFailures(failed),
  };
}
