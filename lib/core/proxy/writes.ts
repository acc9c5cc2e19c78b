import { FleetgateError } from "../errors.ts";
import { type Fields, fieldsOf } from "../pace/mutations.ts";
import type { ApiWrite } from "../pace/requests.ts";
import { clip, listOf } from "../words.ts";

const MERGE_ROUTES = /^(PUT \/pulls\/[^/]+\/merge(-async)?|POST \/merges)$/;
const AUTO_MERGE = "enablePullRequestAutoMerge";
const ENQUEUE = "enqueuePullRequest";
const MERGE_MUTATIONS = ["mergePullRequest", "mergeBranch", AUTO_MERGE, ENQUEUE];

/** A repository, or an issue or pull request in it. */
export interface Target {
  readonly repo: string;
  readonly number?: number;
}

/** A {@link Target} as a request names it: outright, by GraphQL's node id, or by the repository's id. */
export type Address = Target | { readonly node: string } | { readonly id: string; readonly number?: number };

/** Something that a write creates, and that can be looked for on GitHub. */
export interface Creation {
  readonly kind: "issue" | "pull-request" | "comment";
  readonly at: Address;
  readonly title?: string;
  readonly body?: string;
  /** The branches of a pull request. A revert names none. */
  readonly head?: string;
  readonly base?: string;
  /** Where a GraphQL reply holds it. */
  readonly key?: string;
}

/** What each mutation creates, and the field of its input that says where. */
const CREATING = new Map<string, readonly [Creation["kind"], string]>([
  ["createIssue", ["issue", "repositoryId"]],
  ["createPullRequest", ["pull-request", "repositoryId"]],
  ["revertPullRequest", ["pull-request", "pullRequestId"]],
  ["addComment", ["comment", "subjectId"]],
]);

const textOf = (value: unknown) => (typeof value === "string" ? value : undefined);

/** Whether a write merges, now or once the checks pass. */
export const isMerge = (write: ApiWrite): boolean => mergesOf(write).length > 0;

/** Whether a write leaves GitHub a merge that nothing would call off. fleetgate's own landing takes back what it has queued. */
export const mergesLater = ({ mutations }: ApiWrite, byFleetgate: boolean): boolean =>
  mutations.some(({ name }) => name === AUTO_MERGE || (name === ENQUEUE && !byFleetgate));

/** The repository of a REST path, which names it outright or by id. */
const addressOf = (repo: string) => (repo.includes("/") ? { repo } : { id: repo });

/** Where each merge of a write would happen. */
export function mergesOf({ repo, route, mutations }: ApiWrite): Address[] {
  if (repo !== undefined) return MERGE_ROUTES.test(route) ? [addressOf(repo)] : [];
  return mutations
    .filter(({ name }) => MERGE_MUTATIONS.includes(name))
    .map(({ input }) => ({ node: textOf(input.pullRequestId ?? input.repositoryId) ?? "" }));
}

/** What a write may reopen as a pull request. The REST route of issues reopens those too; GraphQL's mutations of issues do not. */
export function reopeningsOf({ repo, route, mutations }: ApiWrite, parameters: Fields): Address[] {
  if (repo === undefined) {
    return mutations
      .filter(
        ({ name, input }) =>
          name === "reopenPullRequest" || (name === "updatePullRequest" && input.state === "OPEN"),
      )
      .map(({ input }) => ({ node: textOf(input.pullRequestId) ?? "" }));
  }
  // GitHub takes POST in the place of PATCH.
  const number = Number(/^(?:PATCH|POST) \/(?:pulls|issues)\/(\d+)$/.exec(route)?.[1]);
  return number && textOf(parameters.state)?.toLowerCase() === "open" ? [{ ...addressOf(repo), number }] : [];
}

/** The issues, pull requests and comments that a write creates. `parameters` is its JSON body. */
export function creationsOf({ repo, route, mutations }: ApiWrite, parameters: Fields): Creation[] {
  const texts = ({ title, body, head, base, headRefName, baseRefName }: Fields) => ({
    title: textOf(title),
    body: textOf(body),
    head: textOf(head ?? headRefName),
    base: textOf(base ?? baseRefName),
  });
  if (repo === undefined) {
    return mutations.flatMap(({ name, key, input }) => {
      const [kind, field = ""] = CREATING.get(name) ?? [];
      return kind ? [{ kind, key, at: { node: textOf(input[field]) ?? "" }, ...texts(input) }] : [];
    });
  }
  const at = addressOf(repo);
  const number = Number(/^POST \/issues\/(\d+)\/comments$/.exec(route)?.[1]);
  if (number) return [{ kind: "comment", at: { ...at, number }, ...texts(parameters) }];
  if (route === "POST /issues") return [{ kind: "issue", at, ...texts(parameters) }];
  return route === "POST /pulls" ? [{ kind: "pull-request", at, ...texts(parameters) }] : [];
}

/** The pull request among `creations`, if there is one. It throws for several, reopened ones included, as each needs a place of its own. */
export function openingOf(
  creations: readonly Creation[],
  reopenings: readonly Address[] = [],
): Creation | undefined {
  const openings = creations.filter(({ kind }) => kind === "pull-request");
  if (openings.length + reopenings.length <= 1) return openings[0];
  throw new FleetgateError(
    "invalid-input",
    "This request opens several pull requests, and each must pass the Gate",
    "Open one in each request.",
  );
}

/** The pull request that a reply says was opened, if it says which. */
export function pullIn(reply: unknown, { key }: Creation): { number: number; url: string } | undefined {
  const { html_url: restUrl, data } = fieldsOf(reply);
  const url = textOf(key ? fieldsOf(fieldsOf(fieldsOf(data)[key]).pullRequest).url : restUrl) ?? "";
  const number = Number(/\/pull\/(\d+)$/.exec(url)?.[1]);
  return number ? { number, url } : undefined;
}

/** A write in a few words on one line, with none of its text. */
export function describeWrite({ repo, route, mutations }: ApiWrite): string {
  if (mutations.length > 0) return clip(`mutation ${listOf(mutations.map(({ name }) => name))}`);
  return clip(repo ? `${route} in ${repo}` : route);
}
