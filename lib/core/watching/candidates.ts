import { hasName, sameName } from "../names.ts";
import type { Skipped } from "../tickets/frontier.ts";
import type { Outline } from "../tickets/order.ts";
import type { Subject } from "../tickets/reasons.ts";
import type { Update } from "./activity.ts";

type Link = Outline["blockers"][number];

const isOf = (link: Pick<Link, "repo" | "number">, { repo, number }: Pick<Link, "repo" | "number">) =>
  link.number === number && sameName(link.repo, repo);

/** The listing of Candidates after `updates`, which are taken at their word. */
export function withUpdates(
  outlines: readonly Outline[],
  updates: readonly Update[],
  readyLabel: string,
): Outline[] {
  const byNumber = new Map(outlines.map((outline) => [outline.number, outline]));
  for (const { kind, id, repo, number, open, labels } of updates) {
    const isCandidate = kind === "issue" && open && hasName(labels, readyLabel);
    if (isCandidate)
      byNumber.set(number, { blockers: [], ...byNumber.get(number), id, repo, number, labels });
    else byNumber.delete(number);
  }
  const current = (link: Link) => ({
    ...link,
    open: updates.find((update) => isOf(link, update))?.open ?? link.open,
  });
  return [...byNumber.values()].map((outline) => ({ ...outline, blockers: outline.blockers.map(current) }));
}

/** Whether `update` may change how a Candidate is assessed: it is of the issue, or of something that the issue waits on. */
export function bearsOn(update: Update, { issue, reading }: Subject): boolean {
  return (
    issue.number === update.number ||
    issue.blockers.some((link) => isOf(link, update) && link.open !== update.open) ||
    issue.pullRequests.some((pull) => isOf(pull, update)) ||
    reading.unlinked.some(({ number }) => number === update.number)
  );
}

/** The numbers of those of `subjects` that were read while one of `closed` still blocked them. */
export function freedBy(
  closed: readonly Pick<Link, "repo" | "number">[],
  subjects: readonly Subject[],
): number[] {
  const isAbroad = (link: Link, { issue }: Subject) => link.open && !sameName(link.repo, issue.repo);
  return subjects
    .filter((subject) =>
      subject.issue.blockers.some(
        (link) => isAbroad(link, subject) && closed.some((other) => isOf(link, other)),
      ),
    )
    .map(({ issue }) => issue.number);
}

/**
 * Whether a Candidate that was read earlier agrees with a new listing. A link changes no issue's time of update, and
 * only the number of open blockers shows it; so one that was skipped for another reason is always read again.
 */
export function outlastsListing(
  { issue }: Subject,
  listed: Outline | undefined,
  skipped: Skipped | undefined,
): boolean {
  const sameBlockers = listed?.openBlockers === issue.blockers.filter(({ open }) => open).length;
  return sameBlockers && (!skipped || skipped.reason === "blocked");
}
