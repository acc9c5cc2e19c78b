import { sameName } from "../../core/names.ts";
import type { Issue, NotAnIssue, TicketPolicy } from "../../core/tickets/issue.ts";
import { readIssue } from "../../core/tickets/reading.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import { editedSinceLabelled, isTrusted } from "../../core/tickets/trust.ts";
import type { Context } from "../context.ts";
import { issueNumber, validate } from "../validate.ts";

type Read = Omit<Subject, "referents">;

/** The settings that grading depends on. Ask after a read of issues, which brings the login along. */
export async function ticketPolicy(context: Context): Promise<TicketPolicy> {
  const { labels, priority, trust, claims } = context.config;
  const repo = context.repo();
  return { repo, me: await context.platform.viewer(), labels, priority, trust, settleMs: claims.settle };
}

/** `numbers`, checked, once each. */
export function distinctNumbers(numbers: readonly number[]): number[] {
  return [...new Set(numbers.map((number) => validate(issueNumber, number, "An issue number")))];
}

/** Reads every Candidate. */
export async function readCandidates(context: Context): Promise<Subject[]> {
  const { labels, priority } = context.config;
  const digest = (issue: Issue) => read(context, issue);
  const all = context.platform.candidates(
    context.repo(),
    labels["ready-for-agent"],
    priority.length > 0,
    digest,
  );
  return withFollowUps(context, await all);
}

/** Reads these numbers afresh, whatever they are. */
export async function readNumbers(
  context: Context,
  numbers: readonly number[],
): Promise<(Subject | NotAnIssue)[]> {
  const found = await context.platform.issues(context.repo(), numbers);
  const issues = found.filter((item) => item.kind === "issue");
  return [...(await subjectsOf(context, issues)), ...found.filter((item) => item.kind !== "issue")];
}

/** Makes issues ready for grading. */
export async function subjectsOf(context: Context, issues: readonly Issue[]): Promise<Subject[]> {
  return withFollowUps(context, await Promise.all(issues.map((issue) => read(context, issue))));
}

async function read(context: Context, issue: Issue): Promise<Read> {
  return { issue, reading: readIssue(issue, await ticketPolicy(context)) };
}

/** Adds what only a few issues need a further request for: what their references are, and who edited them. */
async function withFollowUps(context: Context, all: Read[]): Promise<Subject[]> {
  if (all.length === 0) return [];
  const policy = await ticketPolicy(context);
  const { repo } = policy;
  const inHand = new Set(
    all.filter(({ issue }) => sameName(issue.repo, repo)).map(({ issue }) => issue.number),
  );
  const named = new Set(all.flatMap(({ reading }) => reading.unlinked.map(({ number }) => number)));
  const found = await context.platform.referents(
    repo,
    [...named].filter((number) => !inHand.has(number)),
  );
  const referents = new Map(found.map((referent) => [referent.number, referent]));

  const doubtful = all.filter(({ issue }) => issue.edited && !isTrusted(issue.author, policy));
  const histories = await context.platform.histories(doubtful.map(({ issue }) => issue.id));
  const historyOf = new Map(histories.map((history) => [history.id, history]));
  return all.map(({ issue, reading }) => {
    const history = historyOf.get(issue.id);
    const untrustedEdit = history && editedSinceLabelled(issue, history, policy);
    return { issue: untrustedEdit ? { ...issue, untrustedEdit } : issue, reading, referents };
  });
}
