import { claimsPull } from "../../core/claims/agreement.ts";
import type { Entry } from "../../core/claims/board.ts";
import { sameName } from "../../core/names.ts";
import type { PullRequest } from "../../core/tickets/issue.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import type { Context } from "../context.ts";
import { readNumbers } from "../tickets/subjects.ts";

/** What GitHub shows of a Ticket on the board. */
export interface Sight {
  /** Absent once the issue is deleted or moved. */
  readonly subject: Subject | undefined;
  /** The Claim's pull request. */
  readonly pull: PullRequest | undefined;
}

/** Reads issues afresh, by number. */
export async function readSubjects(
  context: Context,
  numbers: readonly number[],
): Promise<Map<number, Subject>> {
  const found = await readNumbers(context, numbers);
  const here = found.flatMap((subject) =>
    "issue" in subject && sameName(subject.issue.repo, context.repo()) ? [subject] : [],
  );
  return new Map(here.map((subject) => [subject.issue.number, subject]));
}

/**
 * Reads the issues and pull requests of `entries`, in a request or two for a few dozen.
 *
 * @param busy Whether a Claim is known to be at work, so that its branch is of no interest while its issue is open.
 */
export async function lookAt(
  context: Context,
  entries: readonly Entry[],
  busy: (entry: Entry) => boolean = () => false,
): Promise<Sight[]> {
  // In this order: a merge between the two reads then shows as a merge, and not as a close by hand.
  const subjects = await readSubjects(
    context,
    entries.map(({ number }) => number),
  );
  const closing = (entry: Entry) => subjects.get(entry.number)?.issue.pullRequests ?? [];
  const unclear = entries.filter((entry) => {
    const found = (claimsPull(entry, closing(entry))?.state ?? "closed") !== "closed";
    return !found && !(busy(entry) && subjects.get(entry.number)?.issue.open);
  });
  const pulls = await context.platform.pullsFrom(
    context,
    context.repo(),
    unclear.flatMap(({ lease }) => lease?.branch ?? []),
  );
  return entries.map((entry) => {
    const fromBranch = pulls.filter(({ branch }) => branch === entry.lease?.branch);
    return {
      subject: subjects.get(entry.number),
      pull: claimsPull(entry, [...fromBranch, ...closing(entry)]),
    };
  });
}

/** {@link lookAt}, for one entry. */
export async function sightOf(context: Context, entry: Entry, busy = false): Promise<Sight> {
  return (await lookAt(context, [entry], () => busy))[0] as Sight;
}
