import { isListed } from "../names.ts";
import type { Author, Issue, TicketPolicy } from "./issue.ts";

type Trust = Pick<TicketPolicy, "me" | "trust">;

/** Whether what `author` writes may steer an agent. */
export function isTrusted(author: Author, { me, trust }: Trust): boolean {
  return author.insider || isListed(["@me", ...trust], author.login, me);
}

/** Whether a comment is one of fleetgate's own notices, which quote criteria but never supply them. */
export function isNotice(body: string): boolean {
  return /^<!-- (?:fleetgate|ticket-runner):(?:guard|notice):/m.test(body);
}

/** The authors whose comments on `issue` are ignored, once each. */
export function ignoredAuthors(issue: Issue, policy: Trust): string[] {
  const ignored = issue.comments.filter(({ author }) => !isTrusted(author, policy));
  return [...new Set(ignored.map(({ author }) => author.login ?? "ghost"))];
}
