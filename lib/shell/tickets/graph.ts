import { entriesOf } from "../../core/claims/board.ts";
import { FleetgateError } from "../../core/errors.ts";
import { type Diagram, diagramOf } from "../../core/tickets/diagram.ts";
import { chainOf } from "../../core/tickets/explanation.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import type { Context } from "../context.ts";
import { withBoard } from "../issues/observe.ts";
import { distinctNumbers, readCandidates, readSubjects, ticketPolicy } from "../issues/subjects.ts";
import { ticketsOf } from "./specs.ts";

/** The dependency graph of a Spec's Tickets, or of every Candidate and Claim. A caller that has just read the `candidates` can pass them. */
export async function graph(
  context: Context,
  spec?: number,
  candidates?: readonly Subject[],
): Promise<Diagram> {
  const numbers = spec === undefined ? undefined : await ticketsOf(context, distinctNumbers([spec]));
  if (spec !== undefined && numbers?.includes(spec)) {
    throw new FleetgateError(
      "invalid-input",
      `#${spec} has no sub-issues, so it is not a Spec`,
      `For its blockers: fleetgate explain ${spec}`,
    );
  }
  const [board, listed] = await Promise.all([
    context.boardOf(context.repo()).read(context),
    numbers ? [] : (candidates ?? readCandidates(context)),
  ]);
  const held = [...entriesOf(board.state, context.repo()).values()]
    .filter(({ lease }) => lease)
    .map(({ number }) => number);
  const direct = await readSubjects(context, numbers ?? held);
  const policy = await ticketPolicy(context);

  const subjects = [...listed.filter(({ issue }) => !direct.has(issue.number)), ...direct.values()].sort(
    (a, b) => a.issue.number - b.issue.number,
  );
  return diagramOf(chainOf(await withBoard(context, subjects, board), policy, context.platform.now()));
}
