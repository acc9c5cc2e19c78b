import { canonicalLogin } from "../../core/names.ts";
import type { Author, Comment, IssueLink, PullRequest } from "../../core/tickets/issue.ts";
import { nodesOf, PAGE, type Page } from "./paging.ts";

// Each selection stands beside the type of its answer and the function that translates it.

/** Selects a user or an App. */
export const ACTOR = "{ __typename login }";
/** Null for a deleted account. */
export type ActorNode = { __typename: string; login: string } | null;

/** GraphQL drops the suffix that tells an App from the user of the same name. */
function spell(actor: NonNullable<ActorNode>): string {
  const bare = actor.__typename === "Bot" && !actor.login.endsWith("[bot]");
  return canonicalLogin(bare ? `${actor.login}[bot]` : actor.login);
}

/** The canonical login of an account that still exists. */
export function loginOf(actor: ActorNode): string | undefined {
  return actor ? spell(actor) : undefined;
}

/** Selects one of `assignedActors`. The older `assignees` leaves out bots such as Copilot. */
export const ASSIGNEE = `... on Node { id } ... on Actor ${ACTOR}`;
/** The answer to {@link ASSIGNEE}. */
export type AssigneeNode = NonNullable<ActorNode> & { id: string };

/** The node ids of assignees, by login. */
export function assigneeIdsOf(nodes: readonly AssigneeNode[]): Record<string, string> {
  return Object.fromEntries(nodes.map((node) => [spell(node), node.id]));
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

/** Selects an issue's labels. One page holds all that GitHub allows. */
export const LABEL_NAMES = `labels(first: ${PAGE}) { nodes { name } }`;
/** The answer to {@link LABEL_NAMES}, where it was asked for. */
export type LabelledNode = { labels?: Page<{ name: string }> };

/** The names of an issue's labels. */
export function labelsOf(node: LabelledNode | undefined): string[] {
  return nodesOf(node?.labels).map(({ name }) => name);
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
export const PULL = `url closedAt headRefName headRefOid isCrossRepository headRepositoryOwner { login } baseRefName isDraft ${AUTHORED} ${NUMBERED}`;
/** The answer to {@link PULL}. */
export type PullNode = NumberedNode &
  AuthoredNode & {
    url: string;
    closedAt: string | null;
    headRefName: string;
    headRefOid: string;
    isCrossRepository: boolean;
    headRepositoryOwner: { login: string } | null;
    baseRefName: string;
    isDraft: boolean;
  };

/** A pull request, in the project's words. */
export function pullOf(node: PullNode): PullRequest {
  const { login, insider } = authorOf(node);
  return {
    repo: node.repository.nameWithOwner,
    number: node.number,
    url: node.url,
    state: node.state.toLowerCase() as PullRequest["state"],
    author: login,
    insider,
    branch: node.headRefName,
    ...(node.isCrossRepository && { forkOwner: node.headRepositoryOwner?.login ?? "ghost" }),
    sha: node.headRefOid,
    base: node.baseRefName,
    draft: node.isDraft,
    closedAt: node.closedAt ? Date.parse(node.closedAt) : undefined,
  };
}
