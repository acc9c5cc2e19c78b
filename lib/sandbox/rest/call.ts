import { type Call, refusal, type Server } from "../transport/exchange.ts";
import { notFound, RestError } from "./route.ts";
import { issueRoutes } from "./routes/issues.ts";
import { labelRoutes } from "./routes/labels.ts";
import { repoRoutes } from "./routes/repos.ts";
import { userRoutes } from "./routes/users.ts";

const TABLE = Object.entries({ ...userRoutes, ...repoRoutes, ...issueRoutes, ...labelRoutes }).map(
  ([template, route]) => ({
    pattern: new RegExp(`^${template.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
    route,
  }),
);

/** Understands a REST request. */
export function restCall(server: Server, method: string, url: URL, body: unknown): Call {
  const prefix = url.pathname.startsWith("/api/v3/") ? "/api/v3" : "";
  const line = `${method} ${url.pathname.slice(prefix.length)}`;
  return {
    resource: "core",
    write: method !== "GET" && method !== "HEAD",
    perform({ viewer, charge }) {
      charge(1);
      try {
        const { pattern, route } = TABLE.find(({ pattern }) => pattern.test(line)) ?? notFound();
        const groups = Object.entries(pattern.exec(line)?.groups ?? {});
        const params = Object.fromEntries(groups.map(([name, value]) => [name, decodeURIComponent(value)]));
        return route({ ...server, viewer, url, api: url.origin + prefix, params, body });
      } catch (error) {
        if (error instanceof RestError) return refusal(error.status, error.message);
        if (error instanceof URIError) return refusal(400, "Bad Request");
        throw error;
      }
    },
  };
}
