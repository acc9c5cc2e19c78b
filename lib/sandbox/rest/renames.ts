// GitHub redirects a repository's former name to `/repositories/ID`, so the redirect does not tell the new one.

import { sameName } from "../../core/names.ts";
import { type Visit, visibleRepo } from "../model/access.ts";
import type { World } from "../model/world.ts";
import type { Reply } from "../transport/exchange.ts";

const BY_NAME = /(?<=^(?:\/api\/v3)?)\/repos\/([^/]+\/[^/]+)/;
const BY_ID = /(?<=^(?:\/api\/v3)?)\/repositories\/(\d+)(?=\/|$)/;

/** The redirect that answers a request under a repository's former name. */
export function redirectIfRenamed(visit: Visit, method: string, url: URL): Reply | undefined {
  const [, name = ""] = BY_NAME.exec(url.pathname) ?? [];
  const repo = visibleRepo(visit, name);
  if (!repo || sameName(repo.nameWithOwner, name)) return undefined;
  const location = url.origin + url.pathname.replace(BY_NAME, `/repositories/${repo.id}`) + url.search;
  return {
    status: method === "GET" || method === "HEAD" ? 301 : 307,
    body: { message: "Moved Permanently", url: location },
    headers: { location },
  };
}

/** Spells `/repositories/ID` as `/repos/OWNER/NAME`, which is what the routes know. */
export function withRepoName(world: World, url: URL): URL {
  const [, id] = BY_ID.exec(url.pathname) ?? [];
  const repo = id && [...world.repos.values()].find((other) => other.id === Number(id));
  if (!repo) return url;
  return new URL(url.pathname.replace(BY_ID, `/repos/${repo.nameWithOwner}`) + url.search, url);
}
