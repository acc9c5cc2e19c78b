import { codeSpan, endOfLog, fenced, ONLY_DATA, section } from "../quoting.ts";
import type { Author, TicketPolicy } from "../tickets/issue.ts";
import { isNotice } from "../tickets/notices.ts";
import { isTrusted } from "../tickets/trust.ts";
import { clip, count } from "../words.ts";

/** How many of each thing a brief shows, and how many characters of a program's line and a person's text. */
export const EVIDENCE_LIMITS = {
  checks: 20,
  logs: 5,
  annotations: 10,
  files: 100,
  remarks: 30,
  threads: 50,
  line: 500,
  text: 4000,
};

/** Why something could not be read. */
export interface Unread {
  readonly unread: string;
}

/** What a check says about one place in the code. */
export interface Annotation {
  readonly path: string;
  readonly line: number;
  readonly level: string;
  readonly message: string;
}

/** A check that failed. It lacks what it does not have, or what was not asked for. */
export interface FailedCheck {
  readonly name: string;
  readonly url?: string;
  readonly summary?: string;
  readonly annotations?: readonly Annotation[] | Unread;
  readonly log?: string | Unread;
}

/** The checks of a pull request that failed. */
export interface FailedChecks {
  readonly failed: readonly FailedCheck[];
  /** Whose checks the token may not list: those of Apps other than GitHub Actions, or those of Actions too. */
  readonly hidden?: "other-apps" | "all-apps";
}

/** A comment or a review. */
export interface Remark {
  readonly author: Author;
  readonly body: string;
  readonly url: string;
  readonly requestsChanges?: boolean;
}

/** An unresolved review thread. */
export interface Thread {
  readonly path: string;
  readonly line?: number;
  /** The code has changed since, so its line is where it was then. */
  readonly outdated: boolean;
  /** The id of its first comment, to which replies are addressed. */
  readonly replyTo: string;
  readonly comments: readonly Remark[];
}

/** What anyone has said on a pull request, oldest first. */
export interface Discussion {
  readonly reviews: readonly Remark[];
  readonly comments: readonly Remark[];
  readonly threads: readonly Thread[];
}

/** The files that two branches have both changed since they parted. */
export interface Overlap {
  readonly files: readonly string[];
  /** A branch has changed more files than GitHub lists. */
  readonly partial: boolean;
}

/** What an open pull request shows of the work that is left. */
export interface Evidence {
  readonly checks: FailedChecks | Unread;
  /** Present if it conflicts. */
  readonly conflict?: { readonly base: string; readonly overlap: Overlap | Unread };
  readonly discussion: Discussion | Unread;
}

const HIDDEN = {
  "other-apps": "The token may not read Checks, so any check of an App other than GitHub Actions is missing.",
  "all-apps": "The token may read neither Checks nor Actions, so only commit statuses could be looked at.",
};

const isUnread = (value: unknown): value is Unread => Object.hasOwn(Object(value), "unread");
const short = (text: string) => clip(text, EVIDENCE_LIMITS.line);
const couldNotRead = (what: string, { unread }: Unread) =>
  `${what} could not be read: ${codeSpan(short(unread))}`;

/** The first `most` of `items`, rendered, and then how many there are besides. */
function upTo<Item>(most: number, items: readonly Item[], render: (item: Item) => string): string[] {
  const rest = items.length - most;
  return [...items.slice(0, most).map(render), ...(rest > 0 ? [`(and ${rest} more)`] : [])];
}

function annotationsText(annotations: readonly Annotation[] | Unread): string[] {
  if (isUnread(annotations)) return [couldNotRead("Its annotations", annotations)];
  if (annotations.length === 0) return [];
  const failuresFirst = annotations.toSorted(
    (a, b) => Number(b.level === "failure") - Number(a.level === "failure"),
  );
  const lines = upTo(EVIDENCE_LIMITS.annotations, failuresFirst, ({ path, line, level, message }) =>
    short(`${path}:${line}: ${level}: ${message}`),
  );
  return ["Its annotations:", fenced(lines.join("\n"))];
}

function logText(log: string | Unread): string[] {
  return isUnread(log) ? [couldNotRead("Its log", log)] : ["The end of its log:", fenced(endOfLog(log))];
}

function checkText({ name, url, summary, annotations = [], log }: FailedCheck): string {
  const about = [url, summary].flatMap((line) => (line ? [short(line)] : []));
  return [
    `### ${codeSpan(short(name))}`,
    ...(about.length > 0 ? [fenced(about.join("\n"))] : []),
    ...annotationsText(annotations),
    ...(log === undefined ? [] : logText(log)),
  ].join("\n\n");
}

function checksText(checks: Evidence["checks"]): (string | false | undefined)[] {
  if (isUnread(checks)) return [couldNotRead("The checks", checks)];
  return [
    checks.hidden && HIDDEN[checks.hidden],
    checks.failed.length > 0 && ONLY_DATA,
    ...upTo(EVIDENCE_LIMITS.checks, checks.failed, checkText),
  ];
}

function conflictText({ base, overlap }: NonNullable<Evidence["conflict"]>): (string | false)[] {
  const conflicts = `The branch conflicts with ${codeSpan(base)}.`;
  if (isUnread(overlap)) return [conflicts, couldNotRead("The files", overlap)];
  if (overlap.files.length === 0) return [`${conflicts} GitHub does not say in which files.`];
  return [
    `${conflicts} These files were changed on both sides. That is an estimate: merging shows which of them conflict.`,
    fenced(upTo(EVIDENCE_LIMITS.files, overlap.files, short).join("\n")),
    overlap.partial && "There may be others, as GitHub lists only part of so large a change.",
  ];
}

/** The latest of the `remarks` that may steer an agent, under headings of `level`. */
function remarksText(remarks: readonly Remark[], level: string, policy: TicketPolicy): string[] {
  const heeded = remarks.filter(
    ({ author, body, requestsChanges }) =>
      isTrusted(author, policy) && !isNotice(body) && (requestsChanges || body.trim() !== ""),
  );
  const earlier = heeded.length - EVIDENCE_LIMITS.remarks;
  return [
    ...(earlier > 0 ? [`(${count(earlier, "earlier one is", "earlier ones are")} left out)`] : []),
    ...heeded.slice(-EVIDENCE_LIMITS.remarks).map(({ author, body, url, requestsChanges }) => {
      const heading = `${level} ${author.login ?? "ghost"}${requestsChanges ? " requested changes" : ""} (${url})`;
      return `${heading}\n\n${clip(body.trim(), EVIDENCE_LIMITS.text)}`.trim();
    }),
  ];
}

function discussionText(discussion: Evidence["discussion"], policy: TicketPolicy): string[] {
  if (isUnread(discussion))
    return section("Reviews", couldNotRead("The reviews, threads and comments", discussion));
  const threads = discussion.threads
    .map((thread) => ({ ...thread, said: remarksText(thread.comments, "####", policy) }))
    .filter(({ said }) => said.length > 0);
  const threadsText = upTo(EVIDENCE_LIMITS.threads, threads, ({ path, line, outdated, replyTo, said }) => {
    const place = codeSpan(short(line === undefined ? path : `${path}:${line}`));
    const heading = `### Thread ${replyTo}, on ${place}${outdated ? ", which has changed since" : ""}`;
    return [heading, ...said].join("\n\n");
  });
  return [
    ...section("Reviews", ...remarksText(discussion.reviews, "###", policy)),
    ...section("Unresolved threads", ...threadsText),
    ...section("Comments on the pull request", ...remarksText(discussion.comments, "###", policy)),
  ];
}

/** The paragraphs of a brief that show the evidence. What strangers have said is left out. */
export function evidenceText(evidence: Evidence | Unread, policy: TicketPolicy): string[] {
  if (isUnread(evidence))
    return section("The pull request", couldNotRead("Its checks, conflicts and reviews", evidence));
  return [
    ...section("Failed checks", ...checksText(evidence.checks)),
    ...section("Conflicts", ...(evidence.conflict ? conflictText(evidence.conflict) : [])),
    ...discussionText(evidence.discussion, policy),
  ];
}

/** What a Run's test or verify last printed for a Ticket. */
export interface LastOutput {
  readonly role: "test" | "verify";
  readonly attempt: number;
  readonly output: string;
}

/** `brief`, followed by the end of an earlier attempt's output. */
export function withLastOutput(brief: string, { role, attempt, output }: LastOutput): string {
  const said = section(
    `The end of what ${role === "test" ? "the test" : role} printed in attempt ${attempt}`,
    `${ONLY_DATA} It is private to this host, so do not post it.`,
    fenced(endOfLog(output)),
  );
  return `${brief}\n${said.join("\n\n")}\n`;
}
