import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { sameName } from "../../core/names.ts";
import { alreadyMade } from "../../core/proxy/refusals.ts";
import { type Creation, pullIn } from "../../core/proxy/writes.ts";
import type { PullRequest } from "../../core/tickets/issue.ts";
import type { View } from "../claims/converge.ts";
import type { Context } from "../context.ts";
import { throughGate } from "../gate/passage.ts";
import { branchIn, deliverTo, justOpened, openedSince, viewOf } from "../pulls/open.ts";
import type { GitHubReply, Locate } from "./exchange.ts";
import { createLines } from "./lines.ts";
import { isDoubtful } from "./repeats.ts";

/** Sends a write in its turn, and calls `check` when that has come. */
export type SendInTurn<A> = (check?: (waited: boolean) => Promise<void>) => Promise<A>;

/** Sends a request that opens a pull request, if the Gate has room. */
export type OpenThroughGate = <A extends GitHubReply>(
  context: Context,
  opening: Creation,
  send: SendInTurn<A>,
) => Promise<A>;

/** Creates an {@link OpenThroughGate}. The first pull request in the Claim's repository is the Claim's own. */
export function createOpenings(claim: string | undefined, locate: Locate): OpenThroughGate {
  const inLine = createLines();
  /** The Claim's pull request, which a Run notes on the board only with its next move. */
  let delivered: number | undefined;

  /**
   * The Claim's view, unless it has had its pull request. One that was closed is replaced only from the Claim's own
   * branch, or else a side task of the agent's would be merged in its place.
   */
  async function viewIfUnused(context: Context, head: string): Promise<View | undefined> {
    const view = await viewOf(context, { claim });
    const numbers = [delivered, view?.entry.pull].filter((number) => number !== undefined);
    if (numbers.length === 0) return view;
    const lease = view?.entry.lease;
    const mayReplace = (lease?.slot && delivered === undefined) || lease?.branch === branchIn(head);
    return mayReplace && (await context.platform.pulls(context, context.repo(), numbers)).length === 0
      ? view
      : undefined;
  }

  async function pass<A extends GitHubReply>(
    context: Context,
    view: View | undefined,
    opening: Creation,
    send: SendInTurn<A>,
  ) {
    const { head = "", base } = opening;
    // Once it has left, a pull request is counted and recorded whether or not the client still waits.
    const regardless = { ...context, signal: undefined };
    let answer: A | undefined;
    let lost: FleetgateError | undefined;
    let made: PullRequest | undefined;

    async function open(check: (waited: boolean) => Promise<void>): Promise<number[]> {
      const since = context.platform.now() - 1000;
      answer = await send(check).catch((error) => {
        if (!isFleetgateError(error, "github-failed")) throw error;
        lost = error;
        return undefined;
      });
      const named = answer && pullIn(answer.data, opening);
      if (named) {
        made = await justOpened(regardless, named, head);
        return [named.number];
      }
      if (answer && answer.status >= 300 && !isDoubtful(answer)) return [];
      const pulls = await openedSince(regardless, since);
      made = pulls.find(({ branch }) => branch === branchIn(head));
      // This keeps the place for a while, as it may yet land.
      if (!made && lost) throw new FleetgateError("unconfirmed", lost.message, lost.fix, {}, { cause: lost });
      return pulls.map(({ number }) => number);
    }

    const options = view ? { claim, wait: !view.entry.lease?.slot } : {};
    const existing = await throughGate(context, options, {
      isSame: (pull) => pull.branch === branchIn(head) && pull.base === base,
      open,
    });
    const pull = existing ?? made;
    if (view && pull) delivered = pull.number;
    await deliverTo(context, view, pull);
    if (existing) throw alreadyMade(existing.url);
    if (!answer) throw lost;
    return answer;
  }

  return async (context, opening, send) => {
    const { repo } = await locate(context, opening.at);
    const there = { ...context, repo: () => repo };
    const { head } = opening;
    if (claim === undefined || head === undefined || !sameName(repo, context.repo()))
      return pass(there, undefined, opening, send);
    // A slot is good for one pull request, so those that might use it go one by one.
    return inLine(claim, context.signal, async () =>
      pass(context, await viewIfUnused(context, head), opening, send),
    );
  };
}
