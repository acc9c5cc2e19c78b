import * as v from "valibot";
import { takenAway } from "../../core/claims/agreement.ts";
import { blankEntry, entryOf, GRADES, type Grade } from "../../core/claims/board.ts";
import { type Grading, gradesOf } from "../../core/claims/grades.ts";
import {
  claim,
  type Ending,
  isAtWork,
  isEnding,
  type Move,
  numberOfClaim,
} from "../../core/claims/lifecycle.ts";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { hasName } from "../../core/names.ts";
import { timeOf } from "../../core/words.ts";
import { ttlSchema } from "../config/schema.ts";
import type { Context, DryRun } from "../context.ts";
import { randomId } from "../runtime.ts";
import { issueNumber, list, name, validate, whole } from "../validate.ts";
import { claimLost, type Leased, leasedTo, makeMove } from "./moves.ts";
import { lookAt, type Sight } from "./sight.ts";
import { releaseOf, step } from "./sweep.ts";

/** A reason waits in the store until it is posted, and the store is small. */
const MAX_REASON = 4000;
const reasonSchema = v.pipe(
  name,
  v.maxLength(MAX_REASON, `Shorten it to ${MAX_REASON} characters, and post the rest as a comment.`),
);

/** What a step did with a Claim. */
export interface ClaimReport {
  readonly claim: string;
  readonly number: number;
  readonly outcome: Ending | "renewed" | "graded";
  readonly expiresAt?: string;
  readonly pullRequest?: number;
  /** Each criterion's grade so far, in the brief's order. */
  readonly grades?: readonly (Grade | null)[];
}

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

/** A Claim that is still its holder's, and what GitHub shows of it. */
export async function holding(
  context: Context,
  id: string,
  { closedIsDone = false } = {},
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

  const [sight] = (await lookAt(context, [entry])) as [Sight];
  if (isAtWork(entry.lease) && sight.pull?.state !== "merged") {
    const how = sight.subject
      ? takenAway(entry.lease, sight.subject.issue, context.config.labels)
      : "deleted or moved";
    if (how && !(closedIsDone && how === "closed")) throw claimLost(id, `its issue was ${how}`);
  }
  return { entry, sight };
}

const reportOf = ({ lease, number }: Leased, outcome: ClaimReport["outcome"]): ClaimReport => ({
  claim: lease.id,
  number,
  outcome,
});
const orRehearsal = (context: Context, dryRun?: boolean) => (dryRun ? context.rehearsal() : context);

/** Extends a Claim from now. A lapsed one comes back to life, unless another has taken it. */
export async function renew(
  context: Context,
  id: string,
  { ttl, dryRun }: DryRun & { ttl?: string } = {},
): Promise<ClaimReport> {
  const move: Move = {
    type: "renew",
    ttl: ttl === undefined ? undefined : validate(ttlSchema, ttl, "The ttl"),
  };
  const { entry } = await holding(context, id);
  if (entry.lease.phase === "delivered") return reportOf(entry, "delivered");
  const { lease } = await makeMove(
    orRehearsal(context, dryRun),
    entry,
    move,
    ({ lease }) => !isAtWork(lease),
  );
  return { ...reportOf(entry, "renewed"), expiresAt: timeOf(lease.expiresAt) };
}

/** A grading as a user gives it. */
export const gradingSchema = v.object(
  Object.fromEntries(GRADES.map((grade) => [grade, v.optional(list(whole(1)))])),
  "Write an object.",
);

/** Records how criteria came out. Only `met` ones are ticked, and only at merge. */
export async function grade(context: Context, id: string, grading: Grading & DryRun): Promise<ClaimReport> {
  if (Object.values(validate(gradingSchema, grading, "The grades")).every((numbers) => !numbers?.length)) {
    throw new FleetgateError(
      "invalid-input",
      "No criterion was graded",
      "Name some as met, unmet or unverifiable.",
    );
  }
  const { entry } = await holding(context, id);
  const move: Move = { type: "grade", grades: gradesOf(grading, entry.lease.criteria) };
  const { grades } = await makeMove(orRehearsal(context, grading.dryRun), entry, move);
  return { ...reportOf(entry, "graded"), grades: entry.lease.criteria.map((key) => grades[key] ?? null) };
}

/** Says that the Claim's pull request is open, so that the lease needs no more renewing. */
export async function deliver(
  context: Context,
  id: string,
  options: DryRun & { verified?: boolean } = {},
): Promise<ClaimReport> {
  const { entry, sight } = await holding(context, id);
  const { pull } = sight;
  if (!pull || pull.state === "closed") {
    throw new FleetgateError(
      "invalid-input",
      `The Claim ${id} has no open pull request to deliver`,
      `Open one as ${entry.lease.login}, from the branch ${entry.lease.branch} or with "Closes #${entry.number}" in its body.`,
    );
  }
  const deliver = !entry.lease.managed || Boolean(options.verified);
  const move: Move =
    pull.state === "merged"
      ? { type: "merge" }
      : { type: "pull", pull: pull.number, branch: pull.branch, deliver };
  return {
    ...reportOf(entry, (await step(context, entry, move, sight, options)) ?? "delivered"),
    pullRequest: pull.number,
  };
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
  return end(context, claim, options, (sight) =>
    releaseOf(sight, options.failed ? (reason ?? "no reason was given") : undefined),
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
    pull: pull?.state === "open" ? pull.number : undefined,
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
  const [sight] = (await lookAt(context, [found])) as [Sight];
  if (found.lease) return { entry: found as Leased, sight };
  if (!sight.subject || !hasName(sight.subject.issue.labels, context.config.labels["in-progress"])) {
    throw new FleetgateError(
      "invalid-input",
      `#${number} is not claimed`,
      'See who holds what with "fleetgate status".',
    );
  }
  const [worker, login] = [randomId(context, 6), await context.platform.viewer()];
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
