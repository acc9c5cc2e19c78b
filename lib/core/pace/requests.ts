import { isContentCreating } from "../strokes/op.ts";
import { OPS } from "../strokes/ops.ts";
import { type Fields, type Mutation, mutationsOf } from "./mutations.ts";

const SAFE_METHODS = ["GET", "HEAD", "OPTIONS"];
/** POSTs that change nothing in a repository. An App must fetch its token to write at all. */
const NOT_WRITES =
  /^\/(markdown(\/raw)?|login\/(device\/code|oauth\/access_token)|app\/installations\/[^/]+\/access_tokens|applications\/[^/]+\/token(\/scoped)?)$/;
const CONTENT_MUTATIONS =
  /^(transferIssue|revertPullRequest|create(Issue|PullRequest|Discussion)|add\w*(Comment|Review|Thread|Reply)|addProjectV2DraftIssue)$/;
/** GitHub redirects a renamed repository to the second form. */
const IN_REPOSITORY = /^\/(?:repos\/([^/]+\/[^/]+)|repositories\/(\d+))(.*)/s;

/** Someone else's request to the API. */
export interface ApiRequest {
  readonly method: string;
  readonly path: string;
  /** Its JSON body. */
  readonly parameters: Fields;
}

/** What the pace makes of a request that changes something. */
export interface ApiWrite {
  /** How many things it creates that GitHub's content limits count. */
  readonly content: number;
  /** None for REST. */
  readonly mutations: readonly Mutation[];
  /** The repository of a REST path: `OWNER/REPO`, or its id. */
  readonly repo?: string;
  /** `METHOD /path`, under `repo` if there is one. */
  readonly route: string;
}

/** A path with one spelling: with no prefix of Enterprise Server, spare slash or needless escape. */
function plainPath(path: string): string {
  return path
    .replace(
      /%[\da-f]{2}/gi,
      (code) => /[\w.-]/.exec(String.fromCharCode(Number(`0x${code.slice(1)}`)))?.[0] ?? code,
    )
    .replace(/\/+/g, "/")
    .replace(/^\/api(\/v3|\/uploads)?(?=\/)|\/$/g, "");
}

/** Whether a path is that of the GraphQL endpoint. */
export const isGraphql = (path: string): boolean => plainPath(path) === "/graphql";

/** Whether the op table counts a route as content, if it knows the route. */
function contentByOps(route: string): boolean | undefined {
  const fits = (template: string) => new RegExp(`^${template.replace(/\{.*?\}/g, "[^/]+")}$`).test(route);
  const ops = Object.values(OPS).filter(({ legs }) => legs.some((leg) => fits(leg.route)));
  return ops.length > 0 ? ops.some((op) => fits(op.legs[0].route) && isContentCreating(op)) : undefined;
}

/**
 * Classifies someone else's request. It returns `undefined` for a read.
 *
 * @param notifies Whether a write to a REST path notifies people. It decides for routes that the op table lacks.
 */
export function writeOf(
  { method, path, parameters }: ApiRequest,
  notifies: (path: string) => boolean,
): ApiWrite | undefined {
  if (SAFE_METHODS.includes(method)) return undefined;
  const plain = plainPath(path);
  if (isGraphql(path)) {
    const mutations = mutationsOf(parameters);
    if (!mutations) return undefined;
    const content = mutations.filter(({ name }) => CONTENT_MUTATIONS.test(name)).length;
    return { content, mutations, route: `${method} ${plain}` };
  }
  if (method === "POST" && NOT_WRITES.test(plain)) return undefined;
  const [, name, id, rest] = IN_REPOSITORY.exec(plain) ?? [];
  if (rest === undefined)
    return { content: Number(notifies(plain)), mutations: [], route: `${method} ${plain}` };
  const route = `${method} ${rest}`;
  const content = contentByOps(route) ?? notifies(`/repos/owner/repo${rest}`);
  return { content: Number(content), mutations: [], repo: name ?? id, route };
}

/** Mutations run in order with no rollback, so a document of which some were done is never sent again. */
export function partlyDone(reply: unknown): boolean {
  return Object.values((reply as { data?: object } | null)?.data ?? {}).some((result) => result !== null);
}
