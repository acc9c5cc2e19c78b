import { canonicalLogin } from "../../core/names.ts";
import type { Author, Comment, IssueLink, PullRequest } from "../../core/tickets/issue.ts";

// Each selection stands beside the type of its answer and the function that translates it.

/** Selects a user or an App. */
export const ACTOR = "{ __typename login }";
/** Null for a deleted account. */
export type ActorNode = { __typename: string; login: string } | null;

/** GraphQL drops the suffix that tells an App from the user of the same name. */
export function loginOf(actor: ActorNode): string | undefined {
  if (!actor) return undefined;
  const bare = actor.__typename === "Bot" && !actor.login.endsWith("[bot]");
  return canonicalLogin(bare ? `${actor.login}[bot]` : actor.login);
}

/** Selects who wrote something. */
export const AUTHORED = `author ${ACTOR} authorAssociation`;
/** The answer to {@link AUTHORED}. */
export type AuthoredNode = { author: ActorNode; authorAssociation: string };

/** An author, in the project's words. */
export function authorOf(node: AuthoredNode): Author {
  const insider = ["OWNER", "MEMBER", "COLLABORATOR"].includes(node.authorAssociation);
  return { login: loginOf(node.author), insider };
}

/** Selects a comment. */
export const COMMENT = `id url body ${AUTHORED}`;
/** The answer to {@link COMMENT}. */
export type CommentNode = AuthoredNode & { id: string; url: string; body: string };

/** A comment, in the project's words. */
export function commentOf(node: CommentNode): Comment {
  return { id: node.id, url: node.url, body: node.body, author: authorOf(node) };
}

type NumberedNode = { number: number; state: string; repository: { nameWithOwner: string } };
const NUMBERED = "number state repository { nameWithOwner }";

/** Selects what a link shows of an issue. */
export const LINK = `id title stateReason ${NUMBERED}`;
/** The answer to {@link LINK}. */
export type LinkNode = NumberedNode & { id: string; title: string; stateReason: string | null };

/** A linked issue, in the project's words. */
export function linkOf({ id, number, title, state, stateReason, repository }: LinkNode): IssueLink {
  const open = state === "OPEN";
  return {
    id,
    repo: repository.nameWithOwner,
    number,
    title,
    open,
    notPlanned: !open && stateReason === "NOT_PLANNED",
  };
}

/** Selects a pull request. */
export const PULL = `url closedAt headRefName author ${ACTOR} ${NUMBERED}`;
/** The answer to {@link PULL}. */
export type PullNode = NumberedNode & {
  url: string;
  closedAt: string | null;
  headRefName: string;
  author: ActorNode;
};

/** A pull request, in the project's words. */
export function pullOf(node: PullNode): PullRequest {
  return {
    repo: node.repository.nameWithOwner,
    number: node.number,
    url: node.url,
    state: node.state.toLowerCase() as PullRequest["state"],
    author: loginOf(node.author),
    branch: node.headRefName,
    closedAt: node.closedAt ? Date.parse(node.closedAt) : undefined,
  };
}
