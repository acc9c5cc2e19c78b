import type { Mergeability } from "../../core/claims/mergeability.ts";
import type { Context } from "../context.ts";

/**
 * Whether each of these pull requests can be merged, in order. Where the checks did not come with it, as for a
 * fine-grained token, those that can be seen are looked up, or `run.checks` would never find its names.
 */
export async function readMergeability(
  context: Context,
  repo: string,
  numbers: readonly number[],
): Promise<Mergeability[]> {
  const { platform, config } = context;
  const pulls = await platform.mergeability(context, repo, numbers);
  return Promise.all(
    pulls.map(async (pull, i) => {
      const { checks, sha } = pull;
      if (config.run.checks.length === 0 || checks.runs || checks.rollup === "pending") return pull;
      const { runs, hidden } = await platform.checkRuns(context, repo, { number: numbers[i] as number, sha });
      return { ...pull, checks: { ...checks, visible: { runs, isAll: !hidden } } };
    }),
  );
}
