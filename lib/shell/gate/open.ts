import { branchOf, numberOfClaim } from "../../core/claims/lifecycle.ts";
import { openPullOf } from "../../core/gate/admission.ts";
import { withClosingLine } from "../../core/gate/closing.ts";
import { holding } from "../claims/holding.ts";
import type { Leased } from "../claims/moves.ts";
import type { Context } from "../context.ts";
import { callerBatch } from "../pace/commands.ts";
import { withHeartbeat } from "../runtime.ts";
import { prepare, write } from "../strokes/write.ts";
import { type GateOptions, throughGate } from "./passage.ts";

/** A command that has not opened its pull request by then is stopped, as it holds everyone else up. */
const LONGEST_COMMAND_MS = 100_000;

/** A pull request to open. */
export interface OpenOptions extends GateOptions {
  /** A branch, or `owner:branch` of a fork. Default: the Claim's branch. */
  readonly head?: string;
  readonly title: string;
  /** Default: the default branch. */
  readonly base?: string;
  readonly body?: string;
  readonly draft?: boolean;
}

/** A pull request that is open. A dry run of a new one has no number. */
export interface Opened {
  readonly number: number | null;
  readonly url: string | null;
  /** False if it was open already. */
  readonly created: boolean;
}

const entryFor = async (context: Context, claim: string | undefined) =>
  claim === undefined ? undefined : (await holding(context, claim, { busy: true })).entry;

/** Opens a pull request if the Gate has room. Asked again, it returns the same one. */
export async function openPull(context: Context, options: OpenOptions): Promise<Opened> {
  const { title, base, draft, claim } = options;
  const strokeFor = (head: string | undefined, body: string | undefined) => ({
    actions: [{ op: "pr_create", title, head, base, body, draft }],
  });
  const number = claim === undefined ? undefined : numberOfClaim(claim);
  const body = number ? withClosingLine(options.body ?? "", number) : options.body;
  prepare(context, strokeFor(options.head ?? (number ? branchOf(number) : undefined), body));

  const entry = await entryFor(context, claim);
  const head = options.head ?? (entry as Leased).lease.branch;
  const branch = head.replace(/^.*:/, "");
  const { pull, created } = await throughGate(context, entry, options, {
    isSame: (pull) => pull.branch === branch && (base ?? pull.base) === pull.base,
    async open(check) {
      const [{ number = 0, url = "" } = {}] = (
        await write(context, strokeFor(head, body), { quiet: true, check })
      ).results;
      return { pull: { number, url, branch }, numbers: [number] };
    },
  });
  return { number: pull?.number ?? null, url: pull?.url ?? null, created };
}

/**
 * Runs `work`, which opens a pull request by its own means, if the Gate has room.
 * `signal` fires when it has held the lock for too long. A dry run returns nothing.
 */
export async function execOpening<T>(
  context: Context,
  work: (turn: { env: Record<string, string>; signal: AbortSignal }) => Promise<T>,
  options: GateOptions = {},
): Promise<T | undefined> {
  const { platform, clock } = context;
  const entry = await entryFor(context, options.claim);
  let outcome: PromiseSettledResult<T> | undefined;

  await throughGate(context, entry, options, {
    async open(check, { worker, lost }) {
      const since = platform.now() - 1000;
      await context.pacer.turn(
        context,
        { content: true, batch: callerBatch(context), check },
        async ({ id }) => {
          const overdue = new AbortController();
          const stop = async () => {
            overdue.abort(new Error(`Opening a pull request took over ${LONGEST_COMMAND_MS / 1000} s`));
            return false;
          };
          const signal = AbortSignal.any([lost, overdue.signal]);
          [outcome] = await Promise.allSettled([
            withHeartbeat(clock, LONGEST_COMMAND_MS, stop, () =>
              work({ env: { FLEETGATE_TURN: id, FLEETGATE_LOCK: worker }, signal }),
            ),
          ]);
        },
      );
      // Even work that failed may have opened one.
      const [posted, me] = [
        await platform.postedSince(context, context.repo(), since),
        await platform.viewer(context),
      ];
      const pulls = await platform.pulls(
        context,
        context.repo(),
        posted.flatMap(({ item, author }) => (item && author.login === me ? [item.number] : [])),
      );
      return {
        pull: entry && openPullOf(entry, { pulls, me, at: 0 }),
        numbers: pulls.map(({ number }) => number),
      };
    },
  });
  if (outcome?.status === "rejected") throw outcome.reason;
  return outcome?.value;
}
