import { type Board, isHeld, isLive, type Lease, type Phase } from "./board.ts";

/** The write that shows a Claim. */
const TO_CLAIM = 1;
/** The change that takes a Claim off its issue, and ticks what was met. */
const TO_TIDY = 1;
const TO_LAND = 1 + TO_TIDY;
/** A pull request, its merge, and the tidying. */
const TO_FINISH = 1 + TO_LAND;

/** The writes that a lease in each phase makes at once, and all that it has yet to make. */
const WRITES: Readonly<Record<Phase, { readonly next: number; readonly left: number }>> = {
  claiming: { next: TO_CLAIM, left: TO_CLAIM + TO_FINISH },
  held: { next: 0, left: TO_FINISH },
  delivered: { next: 0, left: TO_LAND },
  landing: { next: TO_LAND, left: TO_LAND },
  releasing: { next: TO_TIDY, left: TO_TIDY },
  "handing-off": { next: TO_TIDY, left: 1 + TO_TIDY },
  merging: { next: TO_TIDY, left: TO_TIDY },
  withdrawing: { next: TO_TIDY, left: TO_TIDY },
};

/** A Run's lease is still `claiming` long after its issue shows it. */
const writesOf = (lease: Lease, now: number) =>
  WRITES[isHeld(lease) && lease.since < now ? "held" : lease.phase];

const sum = (numbers: readonly number[]) => numbers.reduce((a, b) => a + b, 0);

/** A delivery that no Run will merge waits for a person, perhaps for days, and asks nothing of this hour. */
const awaitsPerson = ({ phase, checked }: Lease) => phase === "delivered" && !checked?.land;

/** The writes that it takes to finish the live Claims of `login`, and to claim and finish `more` Tickets. */
export function writesToFinish(
  { entries }: Pick<Board, "entries">,
  login: string,
  more: number,
  now: number,
): number {
  const left = entries.map(({ lease }) =>
    lease?.login === login && isLive(lease, now) && !awaitsPerson(lease) ? writesOf(lease, now).left : 0,
  );
  return sum(left) + more * (TO_CLAIM + TO_FINISH);
}

/** The writes that will follow at once from the moves that were made on the board at `now`. */
export function writesIntended({ entries }: Board, now: number): number {
  return sum(
    entries.map(({ lease, touchedAt }) => (lease && touchedAt === now ? writesOf(lease, now).next : 0)),
  );
}
