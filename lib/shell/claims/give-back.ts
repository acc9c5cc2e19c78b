import * as v from "valibot";
import { openNumberOf, releaseOf } from "../../core/claims/agreement.ts";
import { blankEntry, entryOf } from "../../core/claims/board.ts";
import { claim, type Ending, isEnding, type Move, numberOfClaim } from "../../core/claims/lifecycle.ts";
import { FleetgateError } from "../../core/errors.ts";
import { hasName } from "../../core/names.ts";
import type { Context, DryRun } from "../context.ts";
import { randomId } from "../runtime.ts";
import { issueNumber, name, validate } from "../validate.ts";
import { type ClaimReport, orRehearsal, reportOf } from "./holder.ts";
import { holding } from "./holding.ts";
import type { Leased } from "./moves.ts";
import { claimLost } from "./moves.ts";
import { type Sight, sightOf } from "./sight.ts";
import { step } from "./step.ts";

/** A reason waits in the store until it is posted, and the store is small. */
const MAX_REASON = 4000;
const reasonSchema = v.pipe(
  name,
  v.maxLength(MAX_REASON, `Shorten it to ${MAX_REASON} characters, and post the rest as a comment.`),
);

/** The options of a step that ends a Claim. */
export interface EndOptions extends DryRun {
  /** For humans: name the Ticket by its number, and end whatever Claim it has. */
  readonly force?: boolean;
}

/** The options of a Release. */
export interface ReleaseOptions extends EndOptions {
  /** Count an attempt and start a cool-down. The last attempt is a Hand-off. */
  readonly failed?: boolean;
  /** Why it failed, for the next attempt's brief. */
  readonly reason?: string;
}

/** Gives a Claim back to the fleet. */
export async function release(
  context: Context,
  claim: string | number,
  options: ReleaseOptions = {},
): Promise<ClaimReport> {
  const reason = validate(v.optional(reasonSchema), options.reason, "The reason");
  if (reason !== undefined && !options.failed) {
    throw new FleetgateError(
      "invalid-input",
      "Only a failed Release keeps a reason",
      "Mark it as failed, or use hand-off.",
    );
  }
  const failure = options.failed ? (reason ?? "no reason was given") : undefined;
  return end(context, claim, options, ({ subject, pull }) =>
    releaseOf(subject?.issue, { pull: openNumberOf(pull), failure }),
  );
}

/** Gives a Claim to a human, with a comment that says why. */
export async function handOff(
  context: Context,
  claim: string | number,
  options: EndOptions & { reason: string },
): Promise<ClaimReport> {
  const reason = validate(reasonSchema, options?.reason, "The reason");
  return end(context, claim, options, ({ pull }) => ({
    type: "hand-off",
    reason,
    pull: openNumberOf(pull),
  }));
}

async function end(
  context: Context,
  claim: string | number,
  options: EndOptions,
  moveFor: (sight: Sight) => Move,
): Promise<ClaimReport> {
  const acting = orRehearsal(context, options.dryRun);
  const { entry, sight } = await (options.force ? seize(acting, claim) : holding(acting, String(claim)));
  const { id, phase } = entry.lease;
  if (!options.force && (phase === "merging" || phase === "withdrawing"))
    throw claimLost(id, `it is ${phase}`);
  // Asked again after a failure, the holder finishes what it began.
  const move: Move = isEnding(entry.lease)
    ? { type: "resume" }
    : sight.pull?.state === "merged"
      ? { type: "merge" }
      : moveFor(sight);
  return reportOf(entry, (await step(acting, entry, move, sight, options)) as Ending);
}

/** Takes an issue from whoever holds it. One that only looks claimed, its lease gone with its store, gets a lease to end. */
async function seize(context: Context, ticket: string | number): Promise<{ entry: Leased; sight: Sight }> {
  const number =
    typeof ticket === "string" && ticket.includes("-")
      ? numberOfClaim(ticket)
      : validate(issueNumber, ticket, "The issue number");
  const repo = context.repo();
  const found = entryOf((await context.board().read()).state, repo, number) ?? blankEntry({ repo, number });
  const sight = await sightOf(context, found);
  if (found.lease) return { entry: found as Leased, sight };
  if (!sight.subject || !hasName(sight.subject.issue.labels, context.config.labels["in-progress"])) {
    throw new FleetgateError(
      "invalid-input",
      `#${number} is not claimed`,
      'See who holds what with "fleetgate status".',
    );
  }
  const [worker, login] = [randomId(context, 6), await context.platform.viewer(context)];
  const lease = {
    id: `${number}-${worker}`,
    worker,
    login,
    ttl: context.config.claims.ttl,
    slot: false,
    managed: false,
  };
  const entry = await context.board().update((board, now) => {
    const next = entryOf(board, repo, number)?.lease ? board : claim(board, found, lease, now);
    return [next, entryOf(next, repo, number) as Leased];
  });
  return { entry, sight };
}
