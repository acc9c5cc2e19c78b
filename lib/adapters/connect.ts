import type { Call, Context } from "../shell/context.ts";
import { openBoards } from "./boards.ts";
import type { CallOptions } from "./call.ts";
import { createHttp } from "./github/http.ts";
import { createPlatform } from "./github/platform.ts";
import { createTransport } from "./github/transport.ts";
import type { Host } from "./host/environment.ts";
import { hostFetch } from "./host/fetch.ts";
import { type OuterProxy, outerProxyOf, throughOuterProxy } from "./host/outer-proxy.ts";
import { type FleetOptions, setUp } from "./setup.ts";
import { createAppIssuer } from "./tokens/app.ts";
import { chooseIssuer } from "./tokens/issuers.ts";
import { requireSameAccount } from "./tokens/same-account.ts";
import { createTokenSource, type FleetTokens } from "./tokens/source.ts";

/** A {@link Context}, and the host that it runs on. */
export interface Connection extends Context {
  readonly host: Host;
  readonly tokens: FleetTokens;
  /** The server's REST root. */
  readonly apiUrl: string;
  /** What reaches GitHub. It adds no token. */
  readonly fetch: typeof fetch;
  /** Whether a program chose the store, so that a child process must be told of it. */
  readonly storeIsGiven: boolean;
  /** The Proxy that this process is behind, unless the fleet has a token of its own. */
  outerProxy(): Promise<OuterProxy | undefined>;
  /** The {@link Call} of one method, to spread over this connection. */
  callOf(options?: CallOptions): Call;
}

/** Makes the ports real. Nothing is asked of GitHub until a use case needs it. */
export function connect(options: FleetOptions): Connection {
  const account = async (): Promise<string> => issuer.account?.() ?? tokens.current();
  const setup = setUp(options, account);
  const { host, apiUrl, identity, callOf, pacerFor, ...base } = setup;
  const { secrets, brake } = base;
  const fetch = throughOuterProxy(host, options.fetch ?? hostFetch(host));
  const http = createHttp(apiUrl, fetch);
  const call = callOf();
  /** An App's token is for one installation: that of the fleet's repository, else of the first that a call names. */
  let installedOn = options.repo === undefined ? undefined : call.repo;
  const repo = () => (installedOn ?? call.repo)();
  const issuer = chooseIssuer(host, options.token, () => createAppIssuer({ ...base, host, http, repo }));
  const tokens = createTokenSource({ ...base, emit: call.emit }, issuer, async (token) => {
    if (!issuer.account) await requireSameAccount({ http, apiUrl, identity }, token);
  });
  const transport = createTransport(base, { apiUrl, http, fetch, tokens, secrets, identity, brake });
  const platform = createPlatform(transport);
  const { boardOf, sharedPace } = openBoards(setup, { fetch, tokens }, platform);
  const services = { ...base, platform, pacer: pacerFor(transport.viewer, sharedPace) };

  return {
    ...services,
    ...call,
    host,
    tokens,
    apiUrl,
    fetch,
    storeIsGiven: options.store !== undefined,
    async outerProxy() {
      const proxy = outerProxyOf(host);
      return proxy && proxy.placeholder === (await tokens.current()) ? proxy : undefined;
    },
    parentLock: host.env.FLEETGATE_LOCK,
    callOf(given) {
      const own = callOf(given);
      if (given?.repo !== undefined) installedOn ??= own.repo;
      return own;
    },
    boardOf,
  };
}
