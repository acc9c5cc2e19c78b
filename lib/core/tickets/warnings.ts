import { hasName } from "../names.ts";
import { fenced } from "../quoting.ts";
import { clip } from "../words.ts";
import type { TicketPolicy } from "./issue.ts";
import { linkCommand, missingLinks, type Reason, refusalsOf, type Subject } from "./reasons.ts";
import { isTrusted } from "./trust.ts";

/** The most lines that one warning quotes. */
const QUOTED = 10;

/** What a Guard still has to do about an issue. */
export interface Warning {
  readonly number: number;
  readonly reason: Reason;
  /** The comment to post, unless it is already there. */
  readonly body?: string;
  /** The label to remove. */
  readonly unlabel?: string;
}

/** Untrusted lines as a code block that they cannot close, in which they mention nobody and forge no marker. */
function quoted(lines: readonly { line: number; text: string }[]): string {
  const text = lines
    .slice(0, QUOTED)
    .map(({ line, text }) => `line ${line}: ${clip(text.trim())}`)
    .join("\n")
    .replaceAll("<!--", "<!- -");
  return fenced(text);
}

const ADVICE: Partial<Record<Reason, (subject: Subject, policy: TicketPolicy) => (string | false)[]>> = {
  spec: (_, { labels }) => [
    "This issue has sub-issues, so it is a Spec, and agents do not implement it themselves.",
    `Put \`${labels["ready-for-agent"]}\` on its sub-issues instead. It is being removed from this one.`,
  ],
  "no-criteria": ({ reading: { nearMisses } }) => [
    "Agents skip this issue, because nothing in it says when it is done.",
    "Add a line such as `- [ ] totals include tax` for each thing that must hold, to the body or in a comment.",
    nearMisses.length > 0 && `These lines come close. ${nearMisses[0]?.fix}\n\n${quoted(nearMisses)}`,
  ],
  "body-only-blockers": (subject) => {
    const { issues, pullRequests } = missingLinks(subject);
    const lines = new Map(
      [...issues, ...pullRequests].map(({ line, quote }) => [line, { line, text: quote }]),
    );
    return [
      "Agents skip this issue, because its text names a blocker that has no native link:",
      quoted([...lines.values()]),
      issues.length > 0 &&
        `Add the link, or remove the reference:\n\n\`\`\`sh\n${linkCommand(subject)}\n\`\`\``,
      pullRequests.length > 0 &&
        "An open pull request cannot be linked. Wait for it to close, or name its issue instead.",
    ];
  },
};

/** What is left to do about the Guard that decides `subject`, if one does. */
export function warningFor(subject: Subject, policy: TicketPolicy, now: number): Warning | undefined {
  const { issue } = subject;
  const [{ reason } = { reason: undefined }] = refusalsOf(subject, policy, now);
  const advice = reason && ADVICE[reason];
  if (!advice || subject.standing?.stranded || subject.standing?.rework) return undefined;

  const marker = (tool: string) => `<!-- ${tool}:guard:${reason} -->`;
  const warned = issue.comments.some(
    ({ author, body }) =>
      isTrusted(author, policy) && ["fleetgate", "ticket-runner"].some((tool) => body.includes(marker(tool))),
  );
  const ready = policy.labels["ready-for-agent"];
  const unlabel = reason === "spec" && hasName(issue.labels, ready) ? ready : undefined;
  const body = warned
    ? undefined
    : [marker("fleetgate"), ...advice(subject, policy).filter(Boolean)].join("\n\n");
  return body || unlabel ? { number: issue.number, reason, body, unlabel } : undefined;
}
