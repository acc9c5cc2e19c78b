import { walk } from "../graph.ts";
import { refOf, sameName } from "../names.ts";
import { listOf } from "../words.ts";
import { foreignNote } from "./check.ts";
import { cycleRefusal } from "./frontier.ts";
import type { IssueLink, NotAnIssue, TicketPolicy } from "./issue.ts";
import type { Reading, TicketCriterion } from "./reading.ts";
import { type Reason, type Refusal, refusalsOf, type Subject } from "./reasons.ts";
import { ignoredAuthors } from "./trust.ts";

/** One issue in a chain of blockers. */
export interface ChainLink {
  /** `#12`, or `other/repo#12`. */
  readonly ref: string;
  readonly title: string;
  /** `open` is an issue that this fleet does not assess, as in another repository; `faulty` is a file with findings. */
  readonly state: Reason | "takeable" | "not-planned" | "open" | "faulty";
  readonly blockedBy: readonly string[];
}

/** All that is known about why one issue can or cannot be taken. */
export interface Explanation {
  readonly number: number;
  readonly title?: string;
  readonly takeable: boolean;
  /** Why its pull request needs its agent again, if it does. */
  readonly rework?: readonly { readonly kind: string }[];
  /** Every reason that applies, the deciding one first. */
  readonly reasons: readonly Refusal[];
  /** Why the fleet gave it to a person, while it waits for one. */
  readonly handedOff?: string;
  /** What went wrong with its Claims of the past 14 days, oldest first. */
  readonly failures?: readonly { readonly at: string; readonly host: string | null; readonly why: string }[];
  readonly criteria: readonly TicketCriterion[];
  readonly nearMisses: Reading["nearMisses"];
  /** The issue itself, then everything it waits on, directly or not. */
  readonly chain: readonly ChainLink[];
  /** The open blockers in the chain that wait on nothing themselves. */
  readonly movable: readonly string[];
  readonly cycles: readonly (readonly string[])[];
  readonly notes: readonly string[];
}

/** Explains `subject`, given the open issues found by following its blockers. */
export function explainIssue(
  subject: Subject | NotAnIssue,
  blockers: readonly Subject[],
  policy: TicketPolicy,
  now: number,
): Explanation {
  const refusals = refusalsOf(subject, policy, now);
  if ("kind" in subject) {
    const nothing = { criteria: [], nearMisses: [], chain: [], movable: [], cycles: [], notes: [] };
    return { number: subject.number, takeable: false, reasons: refusals, ...nothing };
  }

  const { issue, reading } = subject;
  const ref = (link: IssueLink) => refOf(link, policy.repo);
  const read = [subject, ...blockers];
  const chain = chainOf(read, policy, now);
  const graph = new Map(
    read.map(({ issue }) => [ref(issue), issue.blockers.filter(({ open }) => open).map(ref)]),
  );
  const { cycles } = walk(graph);
  const own = cycles.find((cycle) => cycle.includes(ref(issue)));
  const ignored = ignoredAuthors(issue, policy);
  const dropped = chain.slice(1).filter(({ state }) => state === "not-planned");

  return {
    number: issue.number,
    title: issue.title,
    takeable: refusals.length === 0,
    ...(subject.standing?.rework && { rework: subject.standing.rework.map((kind) => ({ kind })) }),
    reasons: refusals.map((refusal) => (own && refusal.reason === "blocked" ? cycleRefusal(own) : refusal)),
    criteria: reading.criteria,
    nearMisses: reading.nearMisses,
    chain,
    movable: blockers
      .filter(({ issue }) => issue.hiddenBlockers === 0 && graph.get(ref(issue))?.length === 0)
      .map(({ issue }) => ref(issue)),
    cycles,
    notes: [
      ...reading.foreign
        .map((reference) => foreignNote(reference, policy.repo))
        .map(({ line, detail, fix }) => `Line ${line}: ${detail}. ${fix}`),
      ...dropped.map(
        ({ ref }) => `${ref} was closed as not planned: it no longer blocks, but its work was not done.`,
      ),
      ...(ignored.length > 0
        ? [`Comments by ${listOf(ignored)} were ignored. To count them, list the login under "trust".`]
        : []),
    ],
  };
}

/** The assessed `subjects`, then the blockers of theirs that are known only by their link. */
export function chainOf(subjects: readonly Subject[], policy: TicketPolicy, now: number): ChainLink[] {
  const links = new Map<string, ChainLink>();
  const add = (link: IssueLink, openState: ChainLink["state"], blockers: readonly IssueLink[]) => {
    const ref = refOf(link, policy.repo);
    const state = link.open ? openState : link.notPlanned ? "not-planned" : "closed";
    const blockedBy = blockers.map((blocker) => refOf(blocker, policy.repo));
    if (!links.has(ref)) links.set(ref, { ref, title: link.title, state, blockedBy });
  };
  for (const subject of subjects) {
    const ours = sameName(subject.issue.repo, policy.repo);
    add(
      subject.issue,
      ours ? (refusalsOf(subject, policy, now)[0]?.reason ?? "takeable") : "open",
      subject.issue.blockers,
    );
  }
  for (const { issue } of subjects) for (const blocker of issue.blockers) add(blocker, "open", []);
  return [...links.values()];
}
