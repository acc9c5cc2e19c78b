import { shaAfter } from "../model/history.ts";
import type { User } from "../model/records.ts";
import { Refusal } from "../model/writes/rules.ts";
import { type Call, type Incoming, type Reply, refusal, type Server } from "../transport/exchange.ts";
import { redirectIfRenamed, withRepoName } from "./renames.ts";
import { Moved, notFound } from "./route.ts";
import { actionRoutes } from "./routes/actions.ts";
import { appRoutes } from "./routes/apps.ts";
import { branchRoutes } from "./routes/branches.ts";
import { commentRoutes } from "./routes/comments.ts";
import { compareRoutes } from "./routes/compare.ts";
import { gitRoutes } from "./routes/git.ts";
import { issueRoutes } from "./routes/issues.ts";
import { labelRoutes } from "./routes/labels.ts";
import { linkRoutes } from "./routes/links.ts";
import { pullRoutes } from "./routes/pulls.ts";
import { repoRoutes } from "./routes/repos.ts";
import { runRoutes } from "./routes/runs.ts";
import { userRoutes } from "./routes/users.ts";

const CREATES_CONTENT = /^POST \/repos\/[^/]+\/[^/]+\/(?:issues|pulls|issues\/\d+\/comments)$/;
const TABLE = Object.entries({
  ...userRoutes,
  ...appRoutes,
  ...repoRoutes,
  ...commentRoutes,
  ...issueRoutes,
  ...linkRoutes,
  ...pullRoutes,
  ...compareRoutes,
  ...actionRoutes,
  ...runRoutes,
  ...labelRoutes,
  ...gitRoutes,
  ...branchRoutes,
}).map(([template, route]) => ({
  pattern: new RegExp(
    `^${template.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)").replace(/\{(\w+)\*\}/g, "(?<$1>.*)")}$`,
  ),
  route,
}));

/** Understands a REST request. */
export function restCall(server: Server, incoming: Incoming, body: unknown): Call {
  const { method, ifNoneMatch } = incoming;
  const url = withRepoName(server.world, incoming.url);
  const prefix = url.pathname.startsWith("/api/v3/") ? "/api/v3" : "";
  const line = `${method} ${url.pathname.slice(prefix.length)}`;

  function answer(viewer: User): Reply {
    try {
      const { pattern, route } = TABLE.find(({ pattern }) => pattern.test(line)) ?? notFound();
      const groups = Object.entries(pattern.exec(line)?.groups ?? {});
      const params = Object.fromEntries(groups.map(([name, value]) => [name, decodeURIComponent(value)]));
      return route({ ...server, viewer, url, api: url.origin + prefix, params, body });
    } catch (error) {
      if (error instanceof Moved)
        return { ...refusal(301, error.message), headers: { location: error.location } };
      if (error instanceof Refusal)
        return error.detail
          ? refusal(error.status, "Validation Failed", [{ ...error.detail, message: error.message }])
          : refusal(error.status, error.message);
      if (error instanceof URIError) return refusal(400, "Bad Request");
      throw error;
    }
  }

  return {
    resource: "core",
    write: method !== "GET" && method !== "HEAD",
    creations: CREATES_CONTENT.test(line) ? 1 : 0,
    perform({ viewer, charge }) {
      const reply =
        redirectIfRenamed({ world: server.world, viewer }, method, url) ??
        (method === "GET" ? tagged(answer(viewer)) : answer(viewer));
      const unchanged = ifNoneMatch && ifNoneMatch === reply.headers?.etag;
      if (unchanged) return { status: 304, headers: reply.headers };
      charge(1);
      return reply;
    },
  };
}

function tagged(reply: Reply): Reply {
  if (reply.status !== 200) return reply;
  return { ...reply, headers: { ...reply.headers, etag: `W/"${shaAfter(JSON.stringify(reply.body))}"` } };
}
