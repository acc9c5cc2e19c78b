import { branchFor } from "../../core/claims/branch.ts";
import type { Issue } from "../../core/tickets/issue.ts";
import type { Context } from "../context.ts";
import type { Leased } from "./moves.ts";

/**
 * The branch of a new Claim, and the pull request that it continues.
 *
 * @param byBranch Also looks for pull requests that do not name the Ticket, which costs a request.
 */
export async function findBranch(
  context: Context,
  entry: Leased,
  { pullRequests, reopened }: Issue,
  byBranch: boolean,
): Promise<ReturnType<typeof branchFor>> {
  const { platform } = context;
  const { repo, pull } = entry;
  const { defaultBranch } = await platform.repository(context, repo);
  const pulls = [...pullRequests];
  if (pull !== undefined && !pulls.some(({ number }) => number === pull))
    pulls.push(...(await platform.pulls(context, repo, [pull])));

  const asked = new Set<string>();
  for (;;) {
    const found = branchFor(entry, { pulls, reopened, defaultBranch });
    if (!byBranch || found.pull !== undefined || asked.has(found.branch)) return found;
    asked.add(found.branch);
    pulls.push(...(await platform.pullsFrom(context, repo, [found.branch])));
  }
}
