import type { ClaimPolicy } from "../../core/claims/situation.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { renamed, sameName } from "../../core/names.ts";
import type { Issue, NotAnIssue, Referent, TicketPolicy } from "../../core/tickets/issue.ts";
import { type BodyReading, readBody, readIssue } from "../../core/tickets/reading.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import { doubtfulPulls, type PullFacts, withIgnoredPulls } from "../../core/tickets/stranger-pulls.ts";
import { editedSinceLabelled, isTrusted } from "../../core/tickets/trust.ts";
import type { Context } from "../context.ts";
import { issueNumber, validate } from "../validate.ts";

type Read = Omit<Subject, "referents">;

/** The settings that assessing an issue depends on. Ask after a read of issues, which brings the login along. */
export async function ticketPolicy(context: Context): Promise<TicketPolicy> {
  const { labels, priority, trust, claims } = context.config;
  const repo = context.repo();
  return {
    repo,
    me: await context.platform.viewer(context),
    labels,
    priority,
    trust,
    settleMs: claims.settle,
  };
}

/** The settings that `reconcile` needs. */
export async function claimPolicy(context: Context): Promise<ClaimPolicy> {
  const { claims, run } = context.config;
  const { attempts, coolDown, rounds } = claims;
  return {
    ...(await ticketPolicy(context)),
    attempts,
    coolDown,
    rounds,
    checks: run.checks,
    landTimeoutMs: run.landTimeout,
  };
}

/** `numbers`, checked, once each. */
export function distinctNumbers(numbers: readonly number[]): number[] {
  return [...new Set(numbers.map((number) => validate(issueNumber, number, "An issue number")))];
}

/** Reads every Candidate. */
export async function readCandidates(context: Context): Promise<Subject[]> {
  const { labels } = context.config;
  const repo = context.repo();
  const all = await context.platform.candidates(context, repo, labels["ready-for-agent"], (body) =>
    readBody(body, repo),
  );
  return withFollowUps(
    context,
    await Promise.all(all.map(({ issue, digest }) => read(context, issue, digest))),
  );
}

/** Reads these numbers afresh, whatever they are. */
export async function readNumbers(
  context: Context,
  numbers: readonly number[],
): Promise<(Subject | NotAnIssue)[]> {
  const found = await context.platform.issues(context, context.repo(), numbers);
  const issues = found.filter((item) => item.kind === "issue");
  return [...(await subjectsOf(context, issues)), ...found.filter((item) => item.kind !== "issue")];
}

/** Reads issues afresh, less those that were deleted or moved. */
export async function readSubjects(
  context: Context,
  numbers: readonly number[],
): Promise<Map<number, Subject>> {
  const repo = context.repo();
  const found = (await readNumbers(context, numbers)).filter((subject) => "issue" in subject);
  const here = found.filter(({ issue }) => sameName(issue.repo, repo));
  if (here.length < found.length) {
    // Under a repository's old name, every one of its issues would seem to have moved.
    const { name } = await context.platform.repository(context, repo, { fresh: true });
    if (!sameName(name, repo)) throw renamed(repo, name);
  }
  return new Map(here.map((subject) => [subject.issue.number, subject]));
}

/** Makes issues ready for assessment. */
export async function subjectsOf(context: Context, issues: readonly Issue[]): Promise<Subject[]> {
  return withFollowUps(context, await Promise.all(issues.map((issue) => read(context, issue))));
}

async function read(context: Context, issue: Issue, body?: BodyReading): Promise<Read> {
  return { issue, reading: readIssue(issue, await ticketPolicy(context), body) };
}

/** Adds what only a few issues need a further request for: their references, their editors and strangers' pull requests. */
async function withFollowUps(context: Context, all: Read[]): Promise<Subject[]> {
  if (all.length === 0) return [];
  const policy = await ticketPolicy(context);
  const issues = all.map(({ issue }) => issue);
  const pulls = await lookUpPulls(context, issues, policy);
  const referents = await lookUpNumbers(context, issues, [
    ...all.flatMap(({ reading }) => reading.unlinked.map(({ number }) => number)),
    ...pulls.closings.flatMap((closing) => closing.issues),
  ]);
  const edited = await untrustedEdits(context, issues, policy);
  return all.map(({ issue, reading }) => ({
    issue: {
      ...withIgnoredPulls(issue, { ...pulls, referents }, policy),
      ...(edited.has(issue) && { untrustedEdit: true }),
    },
    reading,
    referents,
  }));
}

/** What `numbers` stand for. Those among the issues `inHand` cost no request. */
async function lookUpNumbers(
  context: Context,
  inHand: readonly Issue[],
  numbers: readonly number[],
): Promise<Map<number, Referent>> {
  const repo = context.repo();
  const local = inHand.filter((issue) => sameName(issue.repo, repo));
  const referents = new Map<number, Referent>(local.map((issue) => [issue.number, issue]));
  const unknown = new Set(numbers.filter((number) => !referents.has(number)));
  for (const referent of await context.platform.referents(context, repo, [...unknown]))
    referents.set(referent.number, referent);
  return referents;
}

/** What decides whether the doubtful pull requests of `issues` hold them back. */
async function lookUpPulls(
  context: Context,
  issues: readonly Issue[],
  policy: TicketPolicy,
): Promise<Omit<PullFacts, "referents">> {
  const { platform } = context;
  const { repo } = policy;
  const local = new Set<number>();
  const foreignAuthors = new Set<string>();
  for (const pull of issues.flatMap((issue) => doubtfulPulls(issue, policy))) {
    if (sameName(pull.repo, repo)) local.add(pull.number);
    else if (pull.author) foreignAuthors.add(pull.author);
  }
  const writers = [];
  for (const login of foreignAuthors) {
    const mayWrite = await platform.mayWrite(context, repo, login).catch((error) => {
      // GitHub tells this only to a token that can push, and a stranger must not be able to fail a reader's Frontier.
      if (isFleetgateError(error, "no-permission")) return false;
      throw error;
    });
    if (mayWrite) writers.push(login);
  }
  return { closings: await platform.closings(context, repo, [...local]), writers };
}

/** The issues that an untrusted author changed after they were labelled. Only its history shows a new title. */
async function untrustedEdits(
  context: Context,
  issues: readonly Issue[],
  policy: TicketPolicy,
): Promise<Set<Issue>> {
  const { platform } = context;
  const doubtful = issues.filter(({ author }) => !isTrusted(author, policy));
  const histories = await platform.histories(
    context,
    doubtful.map(({ id }) => id),
    { bodies: doubtful.some(({ edited }) => edited) },
  );
  const historyOf = new Map(histories.map((history) => [history.id, history]));
  return new Set(
    doubtful.filter((issue) => {
      const history = historyOf.get(issue.id);
      return history && editedSinceLabelled(issue, history, policy);
    }),
  );
}
