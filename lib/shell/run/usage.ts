import * as v from "valibot";
import type { Usage } from "../../core/claims/board.ts";
import { type FleetgateError, messageOf } from "../../core/errors.ts";
import type { Context } from "../context.ts";
import { object, validate, whole } from "../validate.ts";

const MOST = { costUsd: 100_000, tokens: 1e12 };
const DOLLARS = `Write a number of dollars from 0 to ${MOST.costUsd}.`;

/** An amount of money. */
export const dollarsSchema = v.pipe(
  v.number(DOLLARS),
  v.minValue(0, DOLLARS),
  v.maxValue(MOST.costUsd, DOLLARS),
);

// Null is what jq prints for a field that an agent left out.
const usageSchema = object({ costUsd: v.nullish(dollarsSchema), tokens: v.nullish(whole(0, MOST.tokens)) });

/** Says that what an agent reported is not counted. A slip in its accounts is no reason to fail its work. */
export function ignoreUsage({ emit }: Pick<Context, "emit">, number: number, why: string): void {
  emit({ type: "notice", message: `#${number}: the usage that it reported is not counted. ${why}` });
}

/** What the agent of a Ticket reported, if it makes sense. */
export function readUsage(context: Context, number: number, given: unknown): Usage | undefined {
  try {
    const { costUsd, tokens } = validate(usageSchema, given, "The usage");
    return { costUsd: costUsd ?? undefined, tokens: tokens ?? undefined };
  } catch (error) {
    ignoreUsage(context, number, `${messageOf(error)}. ${(error as FleetgateError).fix}`);
    return undefined;
  }
}
