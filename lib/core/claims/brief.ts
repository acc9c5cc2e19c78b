import { commentsIn, without } from "../markdown/comments.ts";
import { cover, hiddenRanges } from "../markdown/hidden-text.ts";
import { LINE_END } from "../markdown/source.ts";
import type { TicketPolicy } from "../tickets/issue.ts";
import { isNotice } from "../tickets/notices.ts";
import type { Subject } from "../tickets/reasons.ts";
import { isTrusted } from "../tickets/trust.ts";
import type { Entry, Lease } from "./board.ts";

/** All that an agent needs to work on a Ticket, as Markdown. */
export function briefOf(subject: Subject, entry: Entry & { lease: Lease }, policy: TicketPolicy): string {
  const { id, branch, managed } = entry.lease;
  const { issue } = subject;
  const { spec } = issue;
  const { body, criteria } = quotable(subject, policy);
  const section = (title: string, ...paragraphs: (string | false | undefined)[]) => {
    const said = paragraphs.filter(Boolean);
    return said.length > 0 ? [`## ${title}`, ...said] : [];
  };
  const comments = issue.comments.filter(({ author, body }) => isTrusted(author, policy) && !isNotice(body));
  // Nobody vouches for the text of a stranger's Spec, as it is never labelled.
  const specText =
    spec && isTrusted(spec.author, policy) ? [`${spec.title} (${spec.url})`, spec.body.trim()] : [spec?.url];
  const instructions = [
    `Commit your work on the branch \`${branch}\`, and push it.`,
    entry.pull === undefined
      ? `Open a pull request that closes the Ticket: \`fleetgate pr open --claim ${id} --head ${branch} --title "…"\`, or any other way with \`Closes #${issue.number}\` in its body.`
      : `Its pull request is #${entry.pull}. Continue there; do not open another.`,
    `Say how each criterion came out: \`fleetgate grade ${id} --met 1,2 --unmet 3\`.`,
    ...(managed
      ? []
      : [
          `If you cannot finish: \`fleetgate release ${id} --failed\`, or \`fleetgate hand-off ${id} --reason "…"\` when it needs a person.`,
        ]),
  ];
  const numbered = (items: readonly string[]) => items.map((item, i) => `${i + 1}. ${item}`).join("\n");

  return `${[
    `# ${issue.title}`,
    `Ticket #${issue.number} of ${issue.repo}: ${issue.url}`,
    body.trim(),
    ...section("Criteria", numbered(criteria)),
    ...section(
      "Comments",
      ...comments.map(({ author, body }) => `### ${author.login ?? "ghost"}\n\n${body.trim()}`),
    ),
    ...section("The Spec that this is part of", ...specText),
    ...section(`Why attempt ${entry.attempts} failed`, entry.attempts > 0 && entry.lastFailure),
    ...section("How to deliver", numbered(instructions)),
  ].join("\n\n")}\n`;
}

/** The label vouches for what a maintainer saw on the page, so a stranger's hidden comments are left out. */
function quotable({ issue, reading }: Subject, policy: TicketPolicy): { body: string; criteria: string[] } {
  if (isTrusted(issue.author, policy))
    return { body: issue.body, criteria: reading.criteria.map(({ text }) => text) };
  if (reading.tooComplex) return { body: "", criteria: [] };
  const hidden = commentsIn(issue.body);
  const shownLines = cover(issue.body, hidden, " ").split(LINE_END);
  const criteria = reading.criteria.map(({ text, line, comment }) => {
    if (comment !== undefined) return text;
    // It keeps its place, because grades go by number.
    if (shownLines[line - 1]?.trim() === "") return "(hidden in a comment)";
    return without(text, hiddenRanges(text, "markdown").comments).trim();
  });
  return { body: without(issue.body, hidden), criteria };
}
