import { FleetgateError } from "../errors.ts";
import { MAX_ISSUE_NUMBER } from "../names.ts";
import { clip } from "../words.ts";

/** The id of the Claim that `worker` makes on Ticket `number`. */
export const claimId = (number: number, worker: string): string => `${number}-${worker}`;

/** The Ticket's number in a Claim's id. */
export function numberOfClaim(id: string): number {
  // A Claim object reads as its id, but equals no id on the board, and so would look lost.
  if (typeof id === "object" && id !== null)
    throw new FleetgateError("invalid-input", "An object was given for a Claim's id", "Give claim.id.");
  const number = Number(/^([1-9]\d*)-[a-z\d]+$/.exec(id)?.[1]);
  if (number <= MAX_ISSUE_NUMBER) return number;
  throw new FleetgateError(
    "invalid-input",
    id ? `"${clip(String(id), 40)}" is not a Claim's id` : "No Claim was named",
    "Give the id that next printed, such as 12-k3f9x2, or set FLEETGATE_CLAIM.",
  );
}

/** The branch on which a Ticket's work is expected. It holds nothing of the title, which anyone may edit. */
export const branchOf = (number: number): string => `fleetgate/${number}`;

/** The refusal of a Claim that is no longer its holder's. */
export function claimLost(id: string, why: string): FleetgateError {
  return new FleetgateError(
    "claim-lost",
    `The Claim ${id} is lost: ${why}`,
    'Stop work on it, and take another with "fleetgate next".',
    { claim: id },
  );
}
