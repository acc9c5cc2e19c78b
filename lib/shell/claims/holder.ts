import * as v from "valibot";
import { pullOpened } from "../../core/claims/agreement.ts";
import { GRADES, type Grade } from "../../core/claims/board.ts";
import { type Grading, gradesOf } from "../../core/claims/grades.ts";
import { type Ending, isAtWork, type Move } from "../../core/claims/lifecycle.ts";
import { FleetgateError } from "../../core/errors.ts";
import { timeOf } from "../../core/time.ts";
import { ttlSchema } from "../config/schema.ts";
import type { Context, DryRun } from "../context.ts";
import { list, validate, whole } from "../validate.ts";
import { holding } from "./holding.ts";
import { type Leased, makeMove } from "./moves.ts";
import { step } from "./step.ts";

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

/** The least that a report says. */
export const reportOf = ({ lease, number }: Leased, outcome: ClaimReport["outcome"]): ClaimReport => ({
  claim: lease.id,
  number,
  outcome,
});

/** `context`, or for a dry run one that changes nothing. */
export const orRehearsal = (context: Context, dryRun?: boolean): Context =>
  dryRun ? context.rehearsal() : context;

/**
 * Extends a Claim from now. A lapsed one comes back to life, unless another has taken it.
 *
 * @param stretch As in a {@link Move}.
 */
export async function renew(
  context: Context,
  id: string,
  { ttl, dryRun }: DryRun & { ttl?: string } = {},
  stretch?: number,
): Promise<ClaimReport> {
  const move: Move = { type: "renew", ttl: validate(v.optional(ttlSchema), ttl, "The ttl"), stretch };
  const { entry } = await holding(context, id, { busy: true });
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
const gradingSchema = v.object(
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
  const { entry } = await holding(context, id, { busy: true });
  const move: Move = { type: "grade", grades: gradesOf(grading, entry.lease.criteria) };
  const { grades } = await makeMove(orRehearsal(context, grading.dryRun), entry, move);
  return { ...reportOf(entry, "graded"), grades: entry.lease.criteria.map((key) => grades[key] ?? null) };
}

/** Says that the Claim's pull request is open, so that the lease needs no more renewing. */
export async function deliver(context: Context, id: string, options: DryRun = {}): Promise<ClaimReport> {
  const { entry, sight } = await holding(context, id);
  const { pull } = sight;
  if (!pull || pull.state === "closed") {
    throw new FleetgateError(
      "invalid-input",
      `The Claim ${id} has no open pull request to deliver`,
      `Open one as ${entry.lease.login}, from the branch ${entry.lease.branch} or with "Closes #${entry.number}" in its body.`,
    );
  }
  const move: Move = pull.state === "merged" ? { type: "merge" } : pullOpened(pull, !entry.lease.managed);
  return {
    ...reportOf(entry, (await step(context, entry, move, sight, options)) ?? "delivered"),
    pullRequest: pull.number,
  };
}
