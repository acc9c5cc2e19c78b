import * as v from "valibot";
import type { DryRun } from "../context.ts";
import { duration, matching, trimmedName, whole } from "../validate.ts";
import type { Agent } from "./agent.ts";
import { dollarsSchema } from "./usage.ts";

/** What a Run does, and to which Tickets. */
export interface RunOptions extends Omit<Agent, "setupLog">, DryRun {
  /** Take only these. A Spec's number stands for its Tickets. */
  readonly numbers?: readonly number[];
  /** Take only Tickets with this label. */
  readonly label?: string;
  /** How many Tickets are worked on at once. Default: 1. */
  readonly jobs?: number;
  /** The longest that `work`, or `verify`, may take, such as `"60m"`. Default: `run.timeout`. */
  readonly timeout?: string;
  /** With nothing left, wait for more instead of ending. */
  readonly watch?: boolean;
  /** Take no more once this many different Tickets have been claimed. */
  readonly maxTickets?: number;
  /** Take no more after this long, such as `"8h"`. */
  readonly for?: string;
  /** Take no more once its agents have reported this many dollars. */
  readonly maxCost?: number;
  readonly lane?: string;
  /** The branch that work is cut from and merged into. Default: `run.base`, else the default branch. */
  readonly base?: string;
}

const someTime = v.pipe(duration, v.minValue(1, "Write a time above zero."));

/** Checks {@link RunOptions}, and turns its durations into milliseconds. */
export const runOptionsSchema = v.object({
  work: v.function("Give an async function."),
  setup: v.optional(v.function("Give an async function.")),
  verify: v.optional(v.function("Give an async function.")),
  base: v.optional(matching(/^[^\s:~^?*[\\-][^\s:~^?*[\\]*$/, "Write the name of a branch.")),
  label: v.optional(trimmedName),
  jobs: v.optional(whole(1, 1000), 1),
  timeout: v.optional(someTime),
  for: v.optional(someTime),
  maxTickets: v.optional(whole(1)),
  maxCost: v.optional(v.pipe(dollarsSchema, v.gtValue(0, "Write an amount above zero."))),
});
