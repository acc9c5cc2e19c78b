import { type Frontier, gradeFrontier } from "../../core/tickets/frontier.ts";
import type { Context } from "../context.ts";
import { distinctNumbers, readCandidates, readNumbers, ticketPolicy } from "./subjects.ts";

/** Grades every Candidate, or only `numbers`. */
export async function frontier(context: Context, numbers: readonly number[] = []): Promise<Frontier> {
  const wanted = distinctNumbers(numbers);
  const subjects = await (wanted.length > 0 ? readNumbers(context, wanted) : readCandidates(context));
  return gradeFrontier(subjects, await ticketPolicy(context), context.platform.now());
}
