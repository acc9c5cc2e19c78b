import { isListed, sameName } from "../names.ts";
import type { Author, History, Issue, TicketPolicy } from "./issue.ts";

type Trust = Pick<TicketPolicy, "me" | "trust">;

/** Whether what `author` writes may steer an agent. */
export function isTrusted(author: Author, { me, trust }: Trust): boolean {
  return author.insider || isListed(["@me", ...trust], author.login, me);
}

/** The authors whose comments on `issue` are ignored, once each. */
export function ignoredAuthors(issue: Issue, policy: Trust): string[] {
  const ignored = issue.comments.filter(({ author }) => !isTrusted(author, policy));
  return [...new Set(ignored.map(({ author }) => author.login ?? "ghost"))];
}

/** Whether an issue's author, who is not trusted, changed its body or title after the label vouched for it. Other editors can push. */
export function editedSinceLabelled(
  issue: Issue,
  { edits, labellings }: History,
  { labels }: TicketPolicy,
): boolean {
  const labelled =
    labellings.findLast(({ label }) => sameName(label, labels["ready-for-agent"]))?.at ?? issue.createdAt;
  // The history begins with the body as it was created.
  return edits.some(({ at, by }) => by === issue.author.login && at >= labelled && at > issue.createdAt);
}
