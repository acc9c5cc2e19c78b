import { mergePaused, pausedOf } from "../../core/claims/pause.ts";
import type { Context } from "../context.ts";

/** Throws the refusal of a merge in `repo`, if its fleet is paused. */
export async function requireUnpaused(context: Context, repo: string): Promise<void> {
  const { pause } = (await context.boardOf(repo).read(context)).state;
  if (pause) throw mergePaused(pausedOf(pause));
}
