import { sameName } from "../../core/names.ts";
import type { Issue, NotAnIssue, TicketPolicy } from "../../core/tickets/issue.ts";
import { readIssue } from "../../core/tickets/reading.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import type { Context } from "../context.ts";
import { issueNumber, validate } from "../validate.ts";

type Read = Omit<Subject, "referents">;

/** The settings that grading depends on. */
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
export async function readCandidates(context: Context, policy: TicketPolicy): Promise<Subject[]> {
  const digest = (issue: Issue) => ({ issue, reading: readIssue(issue, policy) });
  const label = policy.labels["ready-for-agent"];
  const read = await context.platform.candidates(policy.repo, label, policy.priority.length > 0, digest);
  return withReferents(context, policy, read);
}

/** Reads these numbers afresh, whatever they are. */
export async function readNumbers(
  context: Context,
  policy: TicketPolicy,
  numbers: readonly number[],
): Promise<(Subject | NotAnIssue)[]> {
  const found = await context.platform.issues(policy.repo, numbers);
  const issues = found.filter((item) => item.kind === "issue");
  return [...(await subjectsOf(context, policy, issues)), ...found.filter((item) => item.kind !== "issue")];
}

/** Makes issues ready for grading. */
export function subjectsOf(
  context: Context,
  policy: TicketPolicy,
  issues: readonly Issue[],
): Promise<Subject[]> {
  const read = issues.map((issue) => ({ issue, reading: readIssue(issue, policy) }));
  return withReferents(context, policy, read);
}

async function withReferents(
  { platform }: Context,
  { repo }: TicketPolicy,
  read: Read[],
): Promise<Subject[]> {
  const inHand = new Set(
    read.filter(({ issue }) => sameName(issue.repo, repo)).map(({ issue }) => issue.number),
  );
  const named = new Set(read.flatMap(({ reading }) => reading.unlinked.map(({ number }) => number)));
  const found = await platform.referents(
    repo,
    [...named].filter((number) => !inHand.has(number)),
  );
  const referents = new Map(found.map((referent) => [referent.number, referent]));
  return read.map((subject) => ({ ...subject, referents }));
}
