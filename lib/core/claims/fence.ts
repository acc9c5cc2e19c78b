import { type Board, type Entry, entryOf } from "./board.ts";
import { claimLost, numberOfClaim } from "./ids.ts";
import { isAtWork } from "./lifecycle.ts";

/** The entry of a Claim that is still in its holder's hands. It throws for any other. */
export function requireClaim(board: Board, repo: string, claim: string): Entry {
  const entry = entryOf(board, repo, numberOfClaim(claim));
  if (entry?.lease?.id === claim && isAtWork(entry.lease)) return entry;
  throw claimLost(claim, "it has ended");
}

/** Throws once a Claim's lease is gone. Unlike {@link requireClaim}, it lets a Claim's ending be carried out. */
export function requireLease(board: Board, repo: string, claim: string): void {
  if (entryOf(board, repo, numberOfClaim(claim))?.lease?.id !== claim) throw claimLost(claim, "it has ended");
}
