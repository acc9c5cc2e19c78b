import { hasName, refOf } from "../names.ts";
import { timeOf } from "../time.ts";
import { clip, count, listOf } from "../words.ts";
import type { Issue, NotAnIssue, Referent, TicketPolicy } from "./issue.ts";
import { stagesBeside } from "./labels.ts";
import type { Reading } from "./reading.ts";

/** An issue, what its text says, and what the unlinked numbers in that text turned out to be. */
export interface Subject {
  readonly issue: Issue;
  readonly reading: Reading;
  readonly referents: ReadonlyMap<number, Referent>;
  readonly standing?: Standing;
}

/** What the store says of an issue. */
export interface Standing {
  readonly held?: "live" | "delivered" | "unfinished";
  readonly stranded?: boolean;
  /** Why it is with a person, where its issue cannot show that. */
  readonly handOff?: string;
  /** Why its pull request needs its agent again. */
  readonly rework?: readonly string[];
  readonly failed?: boolean;
  readonly coolsUntil?: number;
  readonly attempts?: number;
}

/** Why an issue is not in the Frontier. */
export type Reason =
  | "no-issue"
  | "pull-request"
  | "closed"
  | "claimed"
  | "handed-off"
  | "not-ready"
  | "other-label"
  | "conflicting-labels"
  | "settling"
  | "spec"
  | "too-complex"
  | "no-criteria"
  | "body-only-blockers"
  | "untrusted-edit"
  | "blocked"
  | "has-pull-request"
  | "cooling-down"
  | "other-lane";

/** Why an issue cannot be taken, and what would change that. */
export interface Refusal {
  readonly reason: Reason;
  readonly detail: string;
  readonly fix: string;
  /** When it ends by itself, if it does. */
  readonly until?: string;
}

const COPILOT_LOGINS = ["copilot[bot]", "copilot-swe-agent[bot]"];

const HOLDS = {
  live: { detail: "held by a Claim", fix: "Leave it to its holder, or: fleetgate release --force" },
  delivered: {
    detail: "delivered, and in review",
    fix: "Review its pull request, or: fleetgate release --force",
  },
  unfinished: {
    detail: "its last Claim is not tidied up",
    fix: "Run fleetgate sweep, or: fleetgate release --force",
  },
};

/** gh knows Copilot by a name of its own. */
const assigneeForGh = (login: string) => (COPILOT_LOGINS.includes(login) ? "@copilot" : login);

type Rule = (subject: Subject, policy: TicketPolicy, now: number) => Omit<Refusal, "reason"> | false;

/** What is said of a text with no criterion, and nothing like one. */
export const NO_CRITERIA: Omit<Refusal, "reason"> = {
  detail: "nothing says when it is done",
  fix: 'Add a line such as "- [ ] totals include tax" for each thing that must hold.',
};

/** In order: the first that matches is the issue's reason. */
const RULES: Record<Exclude<Reason, "no-issue" | "pull-request">, Rule> = {
  closed: ({ issue }) =>
    !issue.open && {
      detail: issue.notPlanned ? "closed as not planned" : "closed",
      fix: `If there is still work in it: gh issue reopen ${issue.number}`,
    },

  claimed: ({ issue, standing }) =>
    standing?.held
      ? { ...HOLDS[standing.held], fix: `${HOLDS[standing.held].fix} ${issue.number}` }
      : issue.assignees.length > 0 && {
          detail: `assigned to ${listOf(issue.assignees)}`,
          fix: `Leave it to them, or: gh issue edit ${issue.number} --remove-assignee ${issue.assignees.map(assigneeForGh).join(",")}`,
        },

  "handed-off": ({ issue, standing }) =>
    standing?.handOff !== undefined && {
      detail: `with a person: ${clip(standing.handOff)}`,
      fix: `To give it back to the fleet: ${handBackCommand(issue.number)}`,
    },

  "not-ready": ({ issue }, { labels }) =>
    !hasName(issue.labels, labels["ready-for-agent"]) && {
      detail: `not labelled ${labels["ready-for-agent"]}`,
      fix: `When it is ready: gh issue edit ${issue.number} --add-label "${labels["ready-for-agent"]}"`,
    },

  "other-label": ({ issue }, { onlyLabel }) =>
    onlyLabel !== undefined &&
    !hasName(issue.labels, onlyLabel) && {
      detail: `not labelled ${onlyLabel}`,
      fix: `Check the name after --label, or: gh issue edit ${issue.number} --add-label "${onlyLabel}"`,
    },

  "conflicting-labels": ({ issue }, { labels }) => {
    const ready = labels["ready-for-agent"];
    const others = stagesBeside("ready-for-agent", issue.labels, labels);
    return (
      hasName(issue.labels, ready) &&
      others.length > 0 && {
        detail: `labelled ${listOf(others)} as well as ${ready}`,
        fix: `Remove ${ready}, or if it is ready: gh issue edit ${issue.number} --remove-label "${others.join(",")}"`,
      }
    );
  },

  settling: ({ issue }, { settleMs }, now) =>
    settleMs > 0 &&
    now < issue.createdAt + settleMs && {
      detail: "just created, so its links may still be arriving",
      fix: `Wait until ${timeOf(issue.createdAt + settleMs)}.`,
      until: timeOf(issue.createdAt + settleMs),
    },

  spec: ({ issue }, { labels }) =>
    issue.subIssues > 0 && {
      detail: `a Spec with ${count(issue.subIssues, "sub-issue")}`,
      fix: `Put ${labels["ready-for-agent"]} on its sub-issues instead.`,
    },

  "too-complex": ({ reading: { tooComplex } }) =>
    tooComplex !== undefined && { detail: tooComplex.message, fix: tooComplex.fix },

  "no-criteria": ({ reading }) => {
    if (reading.criteria.length > 0 || reading.tooComplex) return false;
    const [miss] = reading.nearMisses;
    return miss
      ? { detail: `line ${miss.line} is not a criterion: ${clip(miss.text.trim())}`, fix: miss.fix }
      : NO_CRITERIA;
  },

  "body-only-blockers": (subject) => {
    const { issues, pullRequests } = missingLinks(subject);
    const named = [...issues, ...pullRequests];
    const refs = (references: Reading["unlinked"]) => listOf(references.map(({ number }) => `#${number}`));
    const fixes = [
      issues.length > 0 && `Add the link: ${linkCommand(subject)}`,
      pullRequests.length > 0 &&
        `A pull request cannot be linked: wait for ${refs(pullRequests)} to close, or name its issue instead.`,
    ];
    return (
      named[0] !== undefined && {
        detail: `line ${named[0].line} names ${refs(named)} with no native link: ${clip(named[0].quote)}`,
        fix: fixes.filter(Boolean).toReversed().join(" "),
      }
    );
  },

  "untrusted-edit": ({ issue }, { labels }) =>
    issue.untrustedEdit === true && {
      detail: `edited by ${issue.author.login ?? "ghost"} after it was labelled`,
      fix: `Read the edit, then remove ${labels["ready-for-agent"]} and add it again.`,
    },

  blocked: ({ issue }, { repo }) => {
    const open = issue.blockers.filter(({ open }) => open).map((blocker) => refOf(blocker, repo));
    const hidden = issue.hiddenBlockers > 0;
    const all = hidden
      ? [...open, `${count(issue.hiddenBlockers, "issue")} that the token cannot read`]
      : open;
    return (
      all.length > 0 && {
        detail: `waits for ${listOf(all)}`,
        fix: hidden
          ? "Give the token read access to every blocker's repository, or remove the link."
          : `Finish ${listOf(open)} first.`,
      }
    );
  },

  "has-pull-request": ({ issue }, { repo }) => {
    const refs = listOf(
      issue.pullRequests
        .filter(({ state, ignored }) => state === "open" && !ignored)
        .map((pull) => refOf(pull, repo)),
    );
    return refs !== "" && { detail: `closed by ${refs} once merged`, fix: `Merge or close ${refs}.` };
  },

  "cooling-down": ({ standing: { coolsUntil, attempts } = {} }) =>
    coolsUntil !== undefined && {
      detail: `attempt ${attempts} failed; it rests until ${timeOf(coolsUntil)}`,
      fix: `Wait until ${timeOf(coolsUntil)}.`,
      until: timeOf(coolsUntil),
    },

  "other-lane": ({ issue }, { laneLabel }) =>
    laneLabel !== undefined &&
    !hasName(issue.labels, laneLabel) && {
      detail: `not labelled ${laneLabel}`,
      fix: `Take it without this Lane, or: gh issue edit ${issue.number} --add-label "${laneLabel}"`,
    },
};

/** Every reason that applies to an issue, the deciding one first. None means it can be taken. */
export function refusalsOf(subject: Subject | NotAnIssue, policy: TicketPolicy, now: number): Refusal[] {
  if ("kind" in subject) {
    return [
      subject.kind === "nothing"
        ? {
            reason: "no-issue",
            detail: `no such issue in ${policy.repo}`,
            fix: "Check the number and --repo.",
          }
        : { reason: "pull-request", detail: "a pull request", fix: "Give the number of an issue." },
    ];
  }
  return (Object.entries(RULES) as [Reason, Rule][]).flatMap(([reason, rule]) => {
    const found = rule(subject, policy, now);
    return found ? [{ reason, ...found }] : [];
  });
}

/**
 * The references that should be links. A closed pull request or an unused number blocks nothing, and neither does a
 * closed issue whose reference counts only while it is open.
 */
export function missingLinks({
  reading,
  referents,
}: Subject): Record<"issues" | "pullRequests", Reading["unlinked"]> {
  return {
    issues: reading.unlinked.filter(({ number, onlyWhileOpen }) => {
      const referent = referents.get(number);
      return !referent || (referent.kind === "issue" && (referent.open || !onlyWhileOpen));
    }),
    pullRequests: reading.unlinked.filter(({ number }) => {
      const referent = referents.get(number);
      return referent?.kind === "pull-request" && referent.open;
    }),
  };
}

/** The command that ends a Hand-off which only the board holds. */
export const handBackCommand = (number: number): string => `fleetgate release --force ${number}`;

/** The command that adds an issue's missing links. */
export function linkCommand(subject: Subject): string {
  const numbers = missingLinks(subject).issues.map(({ number }) => number);
  return `gh issue edit ${subject.issue.number} --add-blocked-by ${numbers.join(",")}`;
}
