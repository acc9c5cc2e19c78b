import { changeFor } from "../../core/claims/agreement.ts";
import { type Board, type Entry, entryOf, type Lease } from "../../core/claims/board.ts";
import { tickedTexts } from "../../core/claims/grades.ts";
import {
  advance,
  isAtWork,
  isEnding,
  type Move,
  numberOfClaim,
  stepMs,
} from "../../core/claims/lifecycle.ts";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import type { Context } from "../context.ts";
import { randomId, withHeartbeat } from "../runtime.ts";
import { write } from "../strokes/write.ts";
import { readSubjects } from "./sight.ts";

const SENDS = 4;

/** An entry that has a lease. */
export type Leased = Entry & { readonly lease: Lease };

/** The refusal of a Claim that is no longer its holder's. */
export function claimLost(id: string, why: string): FleetgateError {
  return new FleetgateError(
    "claim-lost",
    `The Claim ${id} is lost: ${why}`,
    'Stop work on it, and take another with "fleetgate next".',
    { claim: id },
  );
}

/** The entry whose lease is Claim `id`. */
export function leasedTo(board: Board, repo: string, id: string): Leased {
  const entry = entryOf(board, repo, numberOfClaim(id));
  if (entry?.lease?.id === id) return entry as Leased;
  throw claimLost(
    id,
    entry?.lease
      ? "someone else holds its Ticket"
      : `it has ended, or was never made in ${repo} on this store`,
  );
}

/** The entry as it is now, if its lease is still the one `seen`, and any intent is still the same worker's. */
function still(board: Board, seen: Leased): Leased {
  const entry = leasedTo(board, seen.repo, seen.lease.id);
  const same = isAtWork(seen.lease) ? isAtWork(entry.lease) : entry.lease.worker === seen.lease.worker;
  if (!same) throw claimLost(seen.lease.id, "another worker is ending it");
  return entry;
}

/**
 * Makes a move on the lease that was `seen`, and returns the entry after it.
 *
 * @param unless Vetoes the move, given the entry as it is now.
 */
export function makeMove(
  context: Context,
  seen: Leased,
  move: Move,
  unless?: (entry: Leased, now: number) => boolean,
): Promise<Leased> {
  const worker = randomId(context, 8);
  return context.board().update((board, now) => {
    const entry = still(board, seen);
    const next = !unless?.(entry, now) && advance(board, entry, move, worker, now, context.config.claims);
    if (!next) throw claimLost(seen.lease.id, `it is ${entry.lease.phase}`);
    return [next, { ...entry, ...entryOf(next, seen.repo, seen.number) } as Leased];
  });
}

/** Keeps an intent alive while `work` carries it out. */
export function intending<T>(context: Context, entry: Leased, work: () => Promise<T>): Promise<T> {
  const beat = () => makeMove(context, entry, { type: "renew" }).then(() => true);
  return withHeartbeat(context.clock, stepMs(entry.lease) / 3, beat, work);
}

/** Throws unless the intent is still this worker's, with time left to write. */
async function confirm(context: Context, entry: Leased): Promise<void> {
  const { state, now } = await context.board().read();
  const { lease } = still(state, entry);
  if (lease.expiresAt - now < stepMs(lease) / 3) await makeMove(context, entry, { type: "renew" });
}

/**
 * Sends the write that `plan` finds missing from an issue, if any. After a wait or a lost reply, lease and
 * issue are read again and `plan` is asked again, so nothing is written from a stale view.
 */
export async function mend<T>(
  context: Context,
  entry: Leased,
  seen: Subject | undefined,
  plan: (subject: Subject | undefined) => (() => Promise<T>) | undefined,
  alwaysReread = false,
): Promise<T | undefined> {
  let send = plan(seen);
  const planned = context.clock.now();
  for (let sends = 1; send; sends++) {
    const guard = async (waited: boolean) => {
      const slow = context.clock.now() - planned > stepMs(entry.lease) / 3;
      if (!waited && !slow && sends === 1 && !alwaysReread) return;
      send = plan((await readSubjects(context, [entry.number])).get(entry.number));
      await confirm(context, entry);
    };
    try {
      return await context.pacer.turn({ content: false, guard }, async (turn) =>
        send ? send() : (turn.pass() as undefined),
      );
    } catch (error) {
      if (!isFleetgateError(error, "github-failed") || sends === SENDS) throw error;
    }
  }
  return undefined;
}

/** Changes the issue to match an intent that ends a Claim, then frees the lease. */
export async function carryOut(context: Context, entry: Leased, seen: Subject | undefined): Promise<void> {
  const { platform } = context;
  const { lease, number } = entry;
  if (!isEnding(lease)) return;
  let unposted: unknown;

  await intending(context, entry, async () => {
    let subject = seen;
    if (lease.phase === "handing-off" && subject) {
      const body = `<!-- fleetgate:notice:hand-off -->\n\nThis needs a person.\n\n${lease.reason}`;
      const stroke = { requestId: `hand-off/${lease.id}`, actions: [{ op: "comment", issue: number, body }] };
      await write(context, stroke, { quiet: true, guard: () => confirm(context, entry) }).catch((error) => {
        // A locked conversation must not keep the Ticket from its human.
        if (!isFleetgateError(error, "github-refused", "no-permission")) throw error;
        unposted = error;
      });
    }

    const ticks = (now: Subject | undefined) =>
      now && lease.phase === "merging" ? tickedTexts(now.issue, now.reading.criteria, entry.grades) : [];
    for (const { comment } of ticks(seen)) {
      const tick = (now: Subject | undefined) => {
        subject = now;
        const text = ticks(now).find((text) => text.comment === comment);
        return now && text && (() => platform.editText(now.issue, text));
      };
      await mend(context, entry, seen, tick, true);
    }

    const change = (now: Subject | undefined) => {
      const change = now && changeFor(lease, now.issue, context.config.labels);
      return change && (() => platform.changeIssue(now.issue, change));
    };
    await mend(context, entry, subject, change, lease.phase === "handing-off");
  });

  await makeMove(context, entry, { type: "free" });
  if (unposted) throw unposted;
}
