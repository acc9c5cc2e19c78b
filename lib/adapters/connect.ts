import { openBoard, type SharedBoard } from "../shell/board/board.ts";
import type { Call, Context } from "../shell/context.ts";
import type { CallOptions } from "./call.ts";
import { createHttp } from "./github/http.ts";
import { createPlatform } from "./github/platform.ts";
import { createTransport } from "./github/transport.ts";
import type { Host } from "./host/environment.ts";
import { hostFetch } from "./host/fetch.ts";
import { type FleetOptions, setUp } from "./setup.ts";
import { createGitHubStore } from "./stores/github.ts";
import { scrubbed } from "./stores/scrubbed.ts";
import { createAppIssuer } from "./tokens/app.ts";
import { chooseIssuer } from "./tokens/issuers.ts";
import { requireSameAccount } from "./tokens/same-account.ts";
import { createTokenSource, type TokenSource } from "./tokens/source.ts";

/** A {@link Context}, and the host that it runs on. */
export interface Connection extends Context {
  readonly host: Host;
  readonly tokens: TokenSource;
  /** The {@link Call} of one method, to spread over this connection. */
  callOf(options?: CallOptions): Call;
}

/** Makes the ports real. Nothing is asked of GitHub until a use case needs it. */
export function connect(options: FleetOptions): Connection {
  const account = async (): Promise<string> => issuer.account?.() ?? tokens.current();
  const { host, apiUrl, identity, callOf, pacerFor, ...base } = setUp(options, account);
  const { secrets, brake, config } = base;
  const fetch = options.fetch ?? hostFetch(host);
  const http = createHttp(apiUrl, fetch);
  const call = callOf();
  /** An App's token is for one installation: that of the fleet's repository, else of the first that a call names. */
  let installedOn = options.repo === undefined ? undefined : call.repo;
  const repo = () => (installedOn ?? call.repo)();
  const issuer = chooseIssuer(host, options.token, () => createAppIssuer({ ...base, host, http, repo }));
  const tokens = createTokenSource({ ...base, emit: call.emit }, issuer, async (token) => {
    if (!issuer.account) await requireSameAccount({ http, apiUrl, identity }, token);
  });
  const transport = createTransport(base, { apiUrl, http, tokens, secrets, identity, brake });
  const services = { ...base, platform: createPlatform(transport), pacer: pacerFor(transport.viewer) };

  const [kind, elsewhere] = config.store.split(":");
  const boards = new Map<string, SharedBoard>();
  function boardOf(repo: string): SharedBoard {
    const home = kind === "github" ? (elsewhere ?? repo) : "";
    const board =
      boards.get(home.toLowerCase()) ??
      (home
        ? openBoard(
            services,
            scrubbed(createGitHubStore({ ...base, apiUrl, fetch, tokens, repo: home }), secrets),
            "board",
          )
        : openBoard(services, base.local, `board/${base.server}`));
    boards.set(home.toLowerCase(), board);
    return board;
  }

  return {
    ...services,
    ...call,
    host,
    tokens,
    parentLock: host.env.FLEETGATE_LOCK,
    callOf(given) {
      const own = callOf(given);
      if (given?.repo !== undefined) installedOn ??= own.repo;
      return own;
    },
    boardOf,
  };
}
