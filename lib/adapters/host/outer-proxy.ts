// How fleetgate works when it is itself behind a Proxy. It goes by the real server's address, so that the ledger, the
// board and the remotes are those of the fleet outside. Only at the last moment is a request sent to the Proxy.
import * as v from "valibot";
import { gitRootOf, UPLOADS_PATH, uploadsRootOf } from "../../core/hosts.ts";
import type { Identity } from "../../shell/pace/identity.ts";
import type { Host } from "./environment.ts";

/** Marks a request that fleetgate itself has paced and gated. */
export const PACED_HEADER = "x-fleetgate-paced";

const outerProxySchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    /** The Proxy's REST root. */
    url: v.string(),
    /** The REST root that it stands for. */
    apiUrl: v.string(),
    placeholder: v.string(),
    /** Whose token the Proxy adds. */
    login: v.string(),
    claim: v.optional(v.string()),
    refuseMerges: v.optional(v.boolean()),
  }),
);

/** The Proxy that this process is behind, as `FLEETGATE_PROXY` describes it. */
export type OuterProxy = v.InferOutput<typeof outerProxySchema>;

/** Nothing if there is no Proxy, or `GITHUB_API_URL` has since been pointed elsewhere, as by a project's own tests. */
export function outerProxyOf({ env }: Host): OuterProxy | undefined {
  if (!env.FLEETGATE_PROXY) return undefined;
  const parsed = v.safeParse(outerProxySchema, env.FLEETGATE_PROXY);
  if (!parsed.success) return undefined;
  return !env.GITHUB_API_URL || env.GITHUB_API_URL === parsed.output.url ? parsed.output : undefined;
}

/** The token in an `Authorization` header, of the API's kind or of git's. */
function tokenIn(authorization: string | null): string | undefined {
  const [scheme = "", value = ""] = (authorization ?? "").split(" ");
  return /^basic$/i.test(scheme) ? atob(value).split(":")[1] : value;
}

/** `fetch`, but what carries the placeholder to the fleet's server goes to the Proxy. Only what is `paced` is marked so. */
export function throughOuterProxy(
  host: Host,
  fetch: typeof globalThis.fetch,
  { paced = true } = {},
): typeof globalThis.fetch {
  const proxy = outerProxyOf(host);
  if (!proxy) return fetch;
  const { url, apiUrl, placeholder } = proxy;
  const uploads = uploadsRootOf(apiUrl);
  // After uploads come REST, Enterprise Server's GraphQL and git, all of which the Proxy serves at its root.
  const roots = [url, uploads, apiUrl, apiUrl.replace(/\/v3$/, ""), gitRootOf(apiUrl)];
  return async (target, init) => {
    const headers = new Headers(init?.headers);
    const root = roots.find((root) => String(target).startsWith(`${root}/`));
    if (!root || tokenIn(headers.get("authorization")) !== placeholder) return fetch(target, init);
    if (paced) headers.set(PACED_HEADER, "1");
    const served = root === uploads ? url + UPLOADS_PATH : url;
    const path = String(target).slice(root.length);
    const reply = await fetch(served + path, { ...init, headers: Object.fromEntries(headers) });
    const location = reply.headers.get("location");
    if (reply.ok || !location?.startsWith(`${served}/`)) return reply;
    // A write follows a renamed repository only within its own server, so the redirect must name that.
    const moved = { ...Object.fromEntries(reply.headers), location: root + location.slice(served.length) };
    return new Response(reply.body, { status: reply.status, headers: moved });
  };
}

/** `identity`, which needs no request and no record to know whom a placeholder stands for. */
export function identityBehind(
  proxy: OuterProxy,
  identity: Identity,
  token: () => Promise<string>,
): Identity {
  const isPlaceholder = async () => (await token()) === proxy.placeholder;
  return {
    ...identity,
    known: async () => ((await isPlaceholder()) ? proxy.login : identity.known()),
    learn: async (login) => ((await isPlaceholder()) ? undefined : identity.learn(login)),
  };
}
