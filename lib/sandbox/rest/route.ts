import { canSee, type Visit, visibleRepo } from "../model/access.ts";
import type { Entity, Issue, Item, PullRequest, Repo } from "../model/records.ts";
import { nodeId } from "../model/world.ts";
import { Refusal } from "../model/writes/rules.ts";
import type { Reply, Server } from "../transport/exchange.ts";

/** What a route is given. */
export interface RestRequest extends Visit, Server {
  readonly url: URL;
  /** The API's root as the caller spelled it, for the URLs in a reply. */
  readonly api: string;
  readonly params: Readonly<Record<string, string>>;
  readonly body: unknown;
}

/** Routes by method and path, such as `GET /repos/{owner}/{repo}`. A `{name*}` may hold slashes. */
export type Routes = Readonly<Record<string, (request: RestRequest) => Reply>>;

/** Thrown by a route to answer that its issue is now elsewhere. */
export class Moved extends Error {
  readonly location: string;

  constructor(location: string) {
    super("Moved Permanently");
    this.location = location;
  }
}

/** Answers 404. */
export function notFound(): never {
  throw new Refusal(404, "Not Found");
}

/** The repository in the path, or a 404. */
export function repoOf(request: RestRequest): Repo {
  return visibleRepo(request, `${request.params.owner}/${request.params.repo}`) ?? notFound();
}

/** The issue or pull request in the path, or a 404, or a 301 if it was transferred. */
export function itemOf(request: RestRequest): Item {
  const { items, transferred } = repoOf(request);
  const number = Number(request.params.number);
  const moved = transferred.get(number);
  if (!moved || !canSee(request.viewer, moved)) return items.get(number) ?? notFound();
  const { pathname, search } = request.url;
  const rest = pathname.replace(/^.*?\/repos(?:\/[^/]+){4}/, "");
  throw new Moved(`${request.api}/repos/${moved.repo.nameWithOwner}/issues/${moved.number}${rest}${search}`);
}

/** As {@link itemOf}, but a pull request is a 404. */
export function issueOf(request: RestRequest): Issue {
  const item = itemOf(request);
  return item.type === "Issue" ? item : notFound();
}

/** The pull request in the path, or a 404. */
export function pullOf(request: RestRequest): PullRequest {
  const item = repoOf(request).items.get(Number(request.params.number));
  return item?.type === "PullRequest" ? item : notFound();
}

/** The entity of a type with a REST id, or a 404. */
export function entityOf<K extends Entity["type"]>(
  request: RestRequest,
  type: K,
  id: number,
): Extract<Entity, { type: K }> {
  const entity = request.world.nodes.get(nodeId({ type, id }));
  return entity && canSee(request.viewer, entity) ? (entity as Extract<Entity, { type: K }>) : notFound();
}

/** Answers with the page that was asked for, and links to the others. */
export function paged<T>(
  request: RestRequest,
  entries: readonly T[],
  show: (request: RestRequest, entry: T) => unknown,
): Reply {
  const positive = (name: string) =>
    Math.max(0, Number.parseInt(request.url.searchParams.get(name) ?? "", 10));
  const size = Math.min(100, positive("per_page") || 30);
  const page = positive("page") || 1;
  const last = Math.ceil(entries.length / size);
  const others = {
    ...(page < last && { next: page + 1, last }),
    ...(page > 1 && { prev: page - 1, first: 1 }),
  };
  const links = Object.entries(others).map(([rel, number]) => {
    const url = new URL(request.url);
    url.searchParams.set("page", String(number));
    return `<${url}>; rel="${rel}"`;
  });
  return {
    status: 200,
    body: entries.slice((page - 1) * size, page * size).map((entry) => show(request, entry)),
    headers: links.length > 0 ? { link: links.join(", ") } : {},
  };
}
