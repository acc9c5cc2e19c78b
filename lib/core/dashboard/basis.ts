import { type Board, entriesOf, isCooling, isLive } from "../claims/board.ts";
import { MINUTE_MS } from "../time.ts";
import type { Activity } from "../watching/activity.ts";

/** Checks finish unseen, so while a Ticket is in hand the dashboard is drawn again this often. */
const UNSEEN_MS = 30 * MINUTE_MS;
/** Fewer than are listed, so that the dashboard's own edit pushes none out. */
const UPDATES = 20;

/** What costs nothing to read. */
export interface Signs {
  readonly repo: string;
  /** The dashboard's. */
  readonly number: number;
  readonly board: Board;
  readonly now: number;
  readonly activity: Activity;
}

/** A text that stays the same for as long as there is no reason to draw the dashboard again. */
export function basisOf({ repo, number, board, now, activity }: Signs, body: string): string {
  const entries = [...entriesOf(board, repo).values()];
  return JSON.stringify([
    body,
    board.pause,
    board.ended?.at(-1)?.at,
    entries.map((entry) => [
      entry.lease?.id,
      entry.lease?.phase,
      isLive(entry.lease, now),
      isCooling(entry, now),
    ]),
    entries.some(({ lease }) => lease) && Math.floor(now / UNSEEN_MS),
    activity.updates
      .filter((update) => update.number !== number)
      .slice(0, UPDATES)
      .map(({ version }) => version),
  ]);
}
