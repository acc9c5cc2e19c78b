import { type Frontier, gradeFrontier } from "../../core/tickets/frontier.ts";
import type { Context } from "../context.ts";
import { distinctNumbers, readCandidates, readNumbers, ticketPolicy } from "./subjects.ts";

/** Grades every Candidate, or only `numbers`. */
export async function frontier(context: Context, numbers: readonly number[] = []): Promise<Frontier> {
  const wanted = distinctNumbers(numbers);
  const policy = await ticketPolicy(context);
  const subjects = await (wanted.length > 0
    ? readNumbers(context, policy, wanted)
    : readCandidates(context, policy));
  return gradeFrontier(subjects, policy, context.platform.now());
}
