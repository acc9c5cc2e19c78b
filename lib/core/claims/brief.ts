import { commentsIn, without } from "../markdown/comments.ts";
import { cover, hiddenRanges } from "../markdown/hidden-text.ts";
import { LINE_END } from "../markdown/source.ts";
import { section } from "../quoting.ts";
import type { TicketPolicy } from "../tickets/issue.ts";
import { handOffQuestion, isNotice } from "../tickets/notices.ts";
import type { Subject } from "../tickets/reasons.ts";
import { isTrusted } from "../tickets/trust.ts";
import { listOf } from "../words.ts";
import type { Leased, ReworkKind } from "./board.ts";
import { type Evidence, evidenceText, type Unread } from "./evidence.ts";
import { headFor } from "./fork.ts";

const REWORK_CAUSES: Record<ReworkKind, string> = {
  checks: "its checks failed",
  conflict: "it conflicts with its base branch",
  review: "a reviewer has asked for something",
  requested: "a person has sent it back",
};

const numbered = (items: readonly string[]) => items.map((item, i) => `${i + 1}. ${item}`).join("\n");

/** All that an agent needs to work on a Ticket, as Markdown. `evidence` is that of the pull request that it continues. */
export function briefOf(
  subject: Subject,
  entry: Leased,
  policy: TicketPolicy,
  evidence?: Evidence | Unread,
): string {
  const { issue } = subject;
  const { spec } = issue;
  const { body, criteria } = quotable(subject, policy);
  const causes = entry.lease.rework?.map((kind) => REWORK_CAUSES[kind]);
  // Nobody vouches for the text of a stranger's Spec, as it is never labelled.
  const specText =
    spec && isTrusted(spec.author, policy) ? [`${spec.title} (${spec.url})`, spec.body.trim()] : [spec?.url];

  return `${[
    `# ${issue.title}`,
    `Ticket #${issue.number} of ${issue.repo}: ${issue.url}`,
    ...(causes && entry.pull !== undefined
      ? [
          `This is Rework. The work is in pull request #${entry.pull}, but ${listOf(causes)}. Deal with that, and do not start again.`,
        ]
      : []),
    body.trim(),
    ...section("Criteria", numbered(criteria)),
    ...section("Comments", ...commentsText(subject, policy)),
    ...section("The Hand-off of an earlier agent", entry.handOff?.reason),
    ...section("The answer to that Hand-off", entry.handOff?.answer),
    ...section("The Spec that this is part of", ...specText),
    ...section(`Why attempt ${entry.attempts} failed`, entry.attempts > 0 && entry.lastFailure),
    ...(evidence ? evidenceText(evidence, policy) : []),
    ...section(
      "How to deliver",
      numbered([
        ...forking(entry),
        ...(entry.pull === undefined ? opening(entry) : continuing(entry)),
        ...ending(entry),
      ]),
    ),
    ...section("Notes and questions", ...asides(entry)),
  ].join("\n\n")}\n`;
}

/** The trusted comments. Of fleetgate's own notices only a Hand-off is among them, as its answer needs the question. */
function commentsText({ issue }: Subject, policy: TicketPolicy): string[] {
  return issue.comments
    .filter(({ author }) => isTrusted(author, policy))
    .flatMap(({ author, body }) => {
      const question = handOffQuestion(body);
      if (question !== undefined) return [`### The Hand-off of an earlier agent\n\n${question}`];
      return isNotice(body) ? [] : [`### ${author.login ?? "ghost"}\n\n${body.trim()}`];
    });
}

function forking({ repo, lease: { fork, branch, managed } }: Leased): string[] {
  if (!fork) return [];
  const inWorktree = managed ? " In a worktree that fleetgate made, a plain `git push` does that." : "";
  return [
    `You may not push to ${repo}, label or edit its issues, or merge there. Push \`${branch}\` to the fork ${fork}.${inWorktree} Take the base branch from ${repo}, as the fork's copy may be old.`,
  ];
}

function opening({ number, lease }: Leased): string[] {
  const { id, branch, base } = lease;
  const from = base === undefined ? "" : `, which starts from \`${base}\``;
  const into = base === undefined ? "" : ` into \`${base}\``;
  const flag = base === undefined ? "" : ` --base ${base}`;
  return [
    `Commit your work on the branch \`${branch}\`${from}, and push it.`,
    `Open a pull request${into} that closes the Ticket: \`fleetgate pr open --claim ${id} --head ${headFor(lease, branch)}${flag} --title "…"\`, or any other way with \`Closes #${number}\` in its body.`,
  ];
}

function continuing({ repo, pull, lease: { branch, base } }: Leased): string[] {
  const aim = base === undefined ? "" : `, and must be aimed at \`${base}\``;
  return [
    `Its pull request is #${pull}${aim}. Continue there; do not open another.`,
    `Commit your work on top of what the branch \`${branch}\` has on GitHub, and push it. Never force-push. To resolve a conflict, merge the base branch in; do not rebase.`,
    `Answer each point of a review with a commit, or with a reply if nothing should change. Reply inside a thread with \`gh api repos/${repo}/pulls/${pull}/comments/THREAD/replies -f body="…"\`, and otherwise with \`gh pr comment ${pull} --body "…"\`. Open no thread or review of your own, as that would start more Rework.`,
  ];
}

function ending({ pull, lease: { id, managed } }: Leased): string[] {
  const grade = `Say how each criterion came out: \`fleetgate grade ${id} --met 1,2 --unmet 3\`.`;
  if (managed) return [grade];
  return [
    grade,
    ...(pull === undefined ? [] : [`When you are done, even with no commit: \`fleetgate deliver ${id}\`.`]),
    `If you cannot finish: \`fleetgate release ${id} --failed\`.`,
  ];
}

function asides({ lease: { id, fork } }: Leased): string[] {
  const note = fork
    ? "Mention it in your pull request, and go on."
    : `Leave a note, and go on: \`fleetgate note --claim ${id} "…"\`.`;
  return [
    `If you find something outside this Ticket, do not fix it or open an issue. ${note}`,
    `If you cannot go on without a person, do not guess or wait. Push what you have, ask, and stop: \`fleetgate hand-off ${id} --reason "your question"\`. The next agent's brief has the answer.`,
  ];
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
