import type { Board } from "../claims/board.ts";
import { historyOf } from "../claims/history.ts";
import type { Explanation } from "../tickets/explanation.ts";
import type { Issue, TicketPolicy } from "../tickets/issue.ts";
import { timeOf } from "../time.ts";
import { handedOffFor } from "./needs.ts";

/** Why an issue's Claims failed, and why it is with a person, where there is something to say. */
export function pastOf(
  issue: Issue,
  board: Board,
  policy: TicketPolicy,
): Pick<Explanation, "handedOff" | "failures"> {
  const handedOff = handedOffFor(issue, board, policy);
  // The Hand-off that stands is the last in the history, and is told once.
  const failures = historyOf(board, issue)
    .slice(0, handedOff === undefined ? undefined : -1)
    .flatMap(({ at, host = null, why }) => (why ? [{ at: timeOf(at), host, why }] : []));
  return { ...(handedOff !== undefined && { handedOff }), ...(failures.length > 0 && { failures }) };
}
