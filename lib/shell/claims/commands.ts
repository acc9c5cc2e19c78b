import * as v from "valibot";
import {
  type Board,
  blankEntry,
  boardHandOff,
  type Ending,
  type Entry,
  entryOf,
  GRADES,
  type Grade,
} from "../../core/claims/board.ts";
import type { Grading } from "../../core/claims/grades.ts";
import { historyOf } from "../../core/claims/history.ts";
import { claimId, claimLost, numberOfClaim } from "../../core/claims/ids.ts";
import { movesOn } from "../../core/claims/moves.ts";
import type { Wish } from "../../core/claims/situation.ts";
import { FleetgateError } from "../../core/errors.ts";
import { hasName } from "../../core/names.ts";
import { timeOf } from "../../core/time.ts";
import { ttlSchema } from "../config/schema.ts";
import type { Context, DryRun } from "../context.ts";
import { upstreamOf } from "../issues/repository.ts";
import { readSubjects } from "../issues/subjects.ts";
import { randomId } from "../runtime.ts";
import { issueNumber, list, name, validate, whole } from "../validate.ts";
import { type Converged, converge, type Request } from "./converge.ts";

/** A reason waits in the store until it is posted. */
const MAX_REASON = 4000;
const reasonSchema = v.pipe(
  name,
  v.maxLength(MAX_REASON, `Shorten it to ${MAX_REASON} characters, and post the rest as a comment.`),
);
const gradingSchema = v.object(
  Object.fromEntries(GRADES.map((grade) => [grade, v.optional(list(whole(1)))])),
  "Write an object.",
);

/** What a command did with a Claim. */
export interface ClaimReport {
  readonly claim: string;
  readonly number: number;
  readonly outcome: Ending | "renewed" | "graded";
  readonly expiresAt?: string;
  readonly pullRequest?: number;
  /** Each criterion's grade so far, in the brief's order. */
  readonly grades?: readonly (Grade | null)[];
}

/** The options of a command that ends a Claim. */
export interface EndOptions extends DryRun {
  /** For humans: name the Ticket by its number, and end whatever Claim it has. */
  readonly force?: boolean;
}

/** The options of a Release. */
export interface ReleaseOptions extends EndOptions {
  /** Count an attempt and start a cool-down. The last attempt is a Hand-off. */
  readonly failed?: boolean;
  /** Why it failed, or the answer to a Hand-off that only the board holds. It goes into the next brief. */
  readonly reason?: string;
  /** Deliver it instead, if it has opened a pull request. */
  readonly unlessOpened?: boolean;
}

/** For a wish that has no use for the Claim's pull request. */
export const QUICK = { quick: () => true };

/** States a holder's wish for its Claim. Throws if the Claim is lost. */
export async function asHolder(
  context: Context,
  claim: string,
  wish: Wish,
  options: Omit<Request, "number" | "wish" | "claim"> = {},
): Promise<Converged> {
  const result = await converge(context, { ...options, number: numberOfClaim(claim), claim, wish });
  if (result.lost) throw claimLost(claim, result.lost);
  return result;
}

/** Extends a Claim from now. A lapsed one comes back to life, unless another has taken it. */
export async function renew(
  context: Context,
  claim: string,
  { ttl, dryRun }: DryRun & { ttl?: string } = {},
): Promise<ClaimReport> {
  const wish = { type: "renew", ttl: validate(v.optional(ttlSchema), ttl, "The ttl") } as const;
  const { entry, outcome } = await asHolder(context, claim, wish, { dryRun, depth: QUICK });
  const { number, lease } = entry;
  return outcome
    ? { claim, number, outcome }
    : { claim, number, outcome: "renewed", expiresAt: timeOf(lease?.expiresAt ?? 0) };
}

/** Records how criteria came out. Only `met` ones are ticked, and only at merge. */
export async function recordGrades(
  context: Context,
  claim: string,
  given: Grading & DryRun,
): Promise<ClaimReport> {
  const grading = validate(gradingSchema, given, "The grades");
  if (Object.values(grading).every((numbers) => !numbers?.length))
    throw new FleetgateError(
      "invalid-input",
      "No criterion was graded",
      "Name some as met, unmet or unverifiable.",
    );
  const options = { dryRun: given.dryRun, depth: QUICK, quiet: true };
  const { number, lease, grades } = (await asHolder(context, claim, { type: "grade", grading }, options))
    .entry;
  return { claim, number, outcome: "graded", grades: lease?.criteria.map((key) => grades[key] ?? null) };
}

/** Says that the Claim's pull request is open, so that the lease needs no more renewing. */
export async function deliver(
  context: Context,
  claim: string,
  { dryRun }: DryRun = {},
): Promise<ClaimReport> {
  const {
    entry,
    observed,
    outcome = "delivered",
  } = await asHolder(context, claim, { type: "deliver" }, { dryRun, depth: { head: true } });
  return { claim, number: entry.number, outcome, pullRequest: observed.pull?.number };
}

/** Gives a Claim back to the fleet. */
export async function release(
  context: Context,
  claim: string | number,
  options: ReleaseOptions = {},
): Promise<ClaimReport> {
  const reason = validate(v.optional(reasonSchema), options.reason, "The reason");
  const forced = options.force ? await readForced(context, claim) : undefined;
  if (forced && boardHandOff(forced.ticket) !== undefined) return handBack(context, forced, reason, options);
  if (reason !== undefined && !options.failed)
    throw new FleetgateError(
      "invalid-input",
      "Only a failed Release keeps a reason",
      "Mark it as failed, or use hand-off.",
    );
  const failure = options.failed ? (reason ?? "no reason was given") : undefined;
  return end(
    context,
    claim,
    { type: "release", failure, unlessOpened: options.unlessOpened },
    options,
    forced,
  );
}

/** The Ticket that a forced command names, and the board that it is on. */
interface Forced {
  readonly board: Board;
  readonly ticket: Entry;
}

/** Looks up a Ticket by its number, or by a Claim's id. */
async function readForced(context: Context, named: string | number): Promise<Forced> {
  const isId = typeof named === "string" && named.includes("-");
  const number = isId ? numberOfClaim(named) : validate(issueNumber, named, "The issue number");
  const repo = context.repo();
  const { state } = await context.boardOf(repo).read(context);
  return { board: state, ticket: entryOf(state, repo, number) ?? blankEntry({ repo, number }) };
}

/** Ends a Hand-off that only the board holds. Its Claim ended with it, and is named from the history. */
async function handBack(
  context: Context,
  { board, ticket }: Forced,
  answer: string | undefined,
  { dryRun }: DryRun,
): Promise<ClaimReport> {
  const { repo, number } = ticket;
  const moves = movesOn(ticket, "", [{ type: "hand-back", answer }]);
  if (!dryRun) await context.boardOf(repo).commit(context, () => ({ moves, result: null }));
  return { claim: historyOf(board, ticket).at(-1)?.claim ?? String(number), number, outcome: "released" };
}

/** Gives a Claim to a human, with a comment that says why. */
export async function handOff(
  context: Context,
  claim: string | number,
  options: EndOptions & { reason: string },
): Promise<ClaimReport> {
  const reason = validate(reasonSchema, options?.reason, "The reason");
  const forced = options.force ? await readForced(context, claim) : undefined;
  return end(context, claim, { type: "hand-off", reason }, options, forced);
}

async function end(
  context: Context,
  named: string | number,
  wish: Wish,
  { dryRun }: DryRun,
  forced: Forced | undefined,
): Promise<ClaimReport> {
  // A delivery names the one commit that may be merged.
  const depth = wish.type === "release" && wish.unlessOpened ? { head: true } : undefined;
  if (!forced) {
    const { entry, outcome = "released" } = await asHolder(context, String(named), wish, { dryRun, depth });
    return { claim: String(named), number: entry.number, outcome };
  }
  const { number } = forced.ticket;
  const claim = await leaseToEnd(context, forced.ticket, dryRun);
  const { outcome, lost } = await converge(context, { number, wish, dryRun, depth });
  if (lost && !dryRun) throw claimLost(claim, lost);
  return { claim, number, outcome: outcome ?? (wish.type === "release" ? "released" : "handed-off") };
}

/** The id of an issue's Claim. One that only looks claimed, its lease gone with its store, gets a lease to end. */
async function leaseToEnd(context: Context, ticket: Entry, dryRun?: boolean): Promise<string> {
  const { number, lease: held } = ticket;
  const board = context.boardOf(ticket.repo);
  if (held) return held.id;

  const labels = (await readSubjects(context, [number])).get(number)?.issue.labels ?? [];
  // Where the fleet cannot write labels, that one is someone else's.
  if (!hasName(labels, context.config.labels["in-progress"]) || (await upstreamOf(context)))
    throw new FleetgateError(
      "invalid-input",
      `#${number} is not claimed`,
      'See who holds what with "fleetgate status".',
    );
  const worker = randomId(context, 6);
  const login = await context.platform.viewer(context);
  const lease = {
    id: claimId(number, worker),
    login,
    ttl: context.config.claims.ttl,
    slot: false,
    managed: false,
  };
  return board.commit(context, (state) => {
    const taken = entryOf(state, ticket.repo, number)?.lease;
    return {
      moves: taken || dryRun ? [] : movesOn(ticket, worker, [{ type: "claim", lease }]),
      result: (taken ?? lease).id,
    };
  });
}
