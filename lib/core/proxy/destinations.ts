import { isEnterpriseServer, UPLOADS_PATH, uploadsRootOf } from "../hosts.ts";
import { isGraphql } from "../pace/requests.ts";

const GIT_PATH = /^\/[\w-]+\/[\w.-]+\.git\//;
const API_PREFIX = /^\/api\/v3(?=\/|$)/;

/** Where the fleet's GitHub is. Each root is an address with no final slash. */
export interface Roots {
  /** Its canonical name, such as `github.com`. */
  readonly name: string;
  readonly rest: string;
  readonly graphql: string;
  readonly git: string;
  /** Whether it takes the calls that are meant for github.com. */
  readonly standsIn: boolean;
}

/** Where a request goes. Only `other` is not the fleet's GitHub, and gets no token. */
export interface Destination {
  readonly kind: "api" | "upload" | "git" | "other";
  readonly url: string;
  /** The root of `url`, and what the client calls it, for the links in a reply. */
  readonly root?: { readonly real: string; readonly asked: string };
}

/** The parts of a URL that choose its {@link Destination}. */
export interface Asked {
  readonly origin: string;
  readonly host: string;
  readonly pathname: string;
  readonly search: string;
}

const hostOf = (root: string) => root.split("/")[2];

/** Whether the server that `GITHUB_API_URL` names is a stand-in for github.com, and no real server of its own. */
export function isStandIn(name: string, apiUrl: string): boolean {
  return isEnterpriseServer(name) && !/^https:.*\/api\/v3$/.test(apiUrl);
}

/** The {@link Destination} of a request. It is `direct` if it was sent to the Proxy's own address. */
export function destinationOf(asked: Asked, roots: Roots, direct: boolean): Destination {
  const { origin, host, pathname, search } = asked;
  const { name, rest, git, standsIn } = roots;
  const isOwn = (root: string, onGitHub: string) =>
    direct || host === hostOf(root) || (standsIn && host === onGitHub);
  const under = (kind: Destination["kind"], real: string, prefix = ""): Destination => ({
    kind,
    url: `${real}${pathname.slice(prefix.length)}${search}`,
    root: { real, asked: `${origin}${prefix}` },
  });

  if (GIT_PATH.test(pathname) && isOwn(git, "github.com")) return under("git", git);
  if (isOwn(rest, "api.github.com")) {
    if (isGraphql(pathname)) return { kind: "api", url: roots.graphql };
    if (pathname.startsWith(`${UPLOADS_PATH}/`)) return under("upload", uploadsRootOf(rest), UPLOADS_PATH);
    // A root may have a path of its own, as that of Enterprise Server does.
    const ownPath = rest
      .split("/")
      .slice(3)
      .map((part) => `/${part}`)
      .join("");
    const prefix = `${pathname}/`.startsWith(`${ownPath}/`) ? ownPath : undefined;
    if (prefix !== undefined || direct || host !== hostOf(rest))
      return under("api", rest, API_PREFIX.exec(pathname)?.[0] ?? prefix);
  }
  if (standsIn && host === "uploads.github.com") return under("upload", rest);
  if (!isEnterpriseServer(name) && host === `uploads.${name}`) return under("upload", uploadsRootOf(rest));
  return { kind: "other", url: `${origin}${pathname}${search}` };
}

/** A `Link` or `Location` header, made to lead back through the Proxy. */
export function relinked(header: string, { root }: Destination): string {
  return root ? header.replaceAll(`${root.real}/`, () => `${root.asked}/`) : header;
}
