import { sameName } from "../../core/names.ts";
import type { Context } from "../context.ts";

/** `numbers`, with each Spec replaced by its sub-issues in this repository, and those of theirs. */
export async function ticketsOf(context: Context, numbers: readonly number[]): Promise<number[]> {
  const repo = context.repo();
  const found = new Set<number>();
  // GitHub allows no cycle among sub-issues, and only eight levels.
  for (let level = [...numbers]; level.length > 0; ) {
    const children = await context.platform.subIssues(context, repo, level);
    const local = children.map((links) =>
      links.filter((link) => sameName(link.repo, repo)).map(({ number }) => number),
    );
    for (const [i, number] of level.entries()) if (local[i]?.length === 0) found.add(number);
    level = local.flat();
  }
  return [...found];
}
