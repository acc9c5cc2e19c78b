import { takenAway } from "../../core/claims/agreement.ts";
import { isAtWork, numberOfClaim } from "../../core/claims/lifecycle.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { Context } from "../context.ts";
import { claimLost, type Leased, leasedTo } from "./moves.ts";
import { type Sight, sightOf } from "./sight.ts";

/** How long a look at a new Claim's issue stands. */
const FRESH_MS = 5000;

/**
 * A Claim that is still its holder's, and what GitHub shows of it.
 *
 * @param options.busy The caller has no use for its pull request, which can save a request.
 */
export async function holding(
  context: Context,
  id: string,
  { closedIsDone = false, busy = false } = {},
): Promise<{ entry: Leased; sight: Sight }> {
  numberOfClaim(id);
  const read = async () => leasedTo((await context.board().read()).state, context.repo(), id);
  const first = await read().catch((error) => {
    if (!isFleetgateError(error, "claim-lost") || context.leases().lagMs === 0) throw error;
    return undefined;
  });
  // A Claim made a moment ago in another process may not show yet.
  const shows = first && first.lease.phase !== "claiming";
  const entry = shows ? first : await context.clock.sleep(context.leases().lagMs, context.signal).then(read);

  const sight = await sightOf(context, entry, busy);
  if (isAtWork(entry.lease) && sight.pull?.state !== "merged") {
    const how = takenAway(entry.lease, sight.subject?.issue, context.config.labels);
    if (how && !(closedIsDone && how === "closed")) throw claimLost(id, `its issue was ${how}`);
  }
  return { entry, sight };
}

/** Whether a new Claim, last known to be good at `since`, turns out to have been taken away during a hold-up. */
export async function lostSince(context: Context, id: string, since: number): Promise<boolean> {
  if (context.clock.now() - since <= FRESH_MS) return false;
  return holding(context, id, { busy: true }).then(
    () => false,
    (error) => isFleetgateError(error, "claim-lost"),
  );
}
