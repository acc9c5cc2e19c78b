import type { Board, TicketKey } from "../claims/board.ts";
import { hasName, sameName } from "../names.ts";
import { type GateRules, scopesOf } from "./admission.ts";

/**
 * Whether handing `ticket` off with its pull request open would give Hand-offs more than half of a cap. No agent
 * works on those, so enough of them would close the Gate until a person came.
 */
export function wouldCrowd({ entries }: Board, ticket: TicketKey, rules: GateRules): boolean {
  const others = entries.filter(
    ({ repo, number, pull, lease, handedOff }) =>
      pull !== undefined &&
      (handedOff || lease?.phase === "handing-off") &&
      !(number === ticket.number && sameName(repo, ticket.repo)),
  );
  return (
    rules.mode === "enforce" &&
    scopesOf(ticket.repo, rules).some(
      ({ repos, cap }) => others.filter(({ repo }) => hasName(repos, repo)).length + 1 > cap / 2,
    )
  );
}
