import { labelsOf, takenAway } from "../../core/claims/agreement.ts";
import type { Leased } from "../../core/claims/board.ts";
import { claimLost } from "../../core/claims/ids.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { Context } from "../context.ts";
import { poll } from "../waiting.ts";
import { asHolder, QUICK } from "./commands.ts";

const POLL = { firstMs: 5000, mostMs: 60_000 };

/** A Claim that is being held in the background. */
export interface Hold {
  /** Fires with a `claim-lost` error: a person or another worker took it, or it could not be renewed in time. */
  readonly signal: AbortSignal;
  /** Fires once it is no longer held in the background, for whatever reason. */
  readonly ended: AbortSignal;
  stop(): void;
}

/** Keeps a Claim's lease alive and watches its issue, until it is delivered, lost or stopped. */
export function holdClaim(context: Context, { repo, number, lease }: Leased): Hold {
  const lost = new AbortController();
  const kept = context.boardOf(repo).keep(context, { kind: "claim", id: lease.id });
  const watching = { ...context, signal: kept.ended };

  function lose(error: unknown): void {
    lost.abort(error);
    kept.drop();
  }
  const onLeaseLost = () => lose(claimLost(lease.id, kept.lost.reason));
  if (kept.lost.aborted) onLeaseLost();
  else kept.lost.addEventListener("abort", onLeaseLost);

  /** The cheap read is free while the issue stands still. Only the whole one can tell a loss from a merge. */
  async function check(): Promise<void> {
    const issue = await context.platform.issueState(watching, repo, number);
    if (takenAway(lease, issue, labelsOf(lease, context.config.labels)))
      await asHolder(watching, lease.id, { type: "hold" }, { depth: QUICK });
  }
  // Any other failure is tried again at the next look, and the keeper reports an outage.
  const unlessLost = (error: unknown) => {
    if (isFleetgateError(error, "claim-lost") && !watching.signal.aborted) lose(error);
  };
  const mostMs = Math.min(POLL.mostMs, lease.ttl / 6);
  poll(watching, { firstMs: Math.min(POLL.firstMs, mostMs), mostMs }, () => check().catch(unlessLost)).catch(
    () => {},
  );

  return { signal: lost.signal, ended: kept.ended, stop: kept.drop };
}
