import { BOARD } from "../shell/claims/board.ts";
import type { Context, LeaseStore } from "../shell/context.ts";
import { openRecord } from "../shell/records/record.ts";
import { createHttp } from "./github/http.ts";
import { createPlatform } from "./github/platform.ts";
import { createTransport } from "./github/transport.ts";
import type { Host } from "./host/environment.ts";
import { hostFetch } from "./host/fetch.ts";
import { type FleetOptions, setUp } from "./setup.ts";
import { createGitHubStore } from "./stores/github.ts";
import { rehearse } from "./stores/rehearsal.ts";
import { scrubbed } from "./stores/scrubbed.ts";
import { createAppIssuer } from "./tokens/app.ts";
import { chooseIssuer } from "./tokens/issuers.ts";
import { requireSameAccount } from "./tokens/same-account.ts";
import { createTokenSource, type TokenSource } from "./tokens/source.ts";

/** A {@link Context}, and the host that it runs on. */
export interface Connection extends Context {
  readonly host: Host;
  readonly tokens: TokenSource;
}

/** Makes the ports real. Nothing is asked of GitHub until a use case needs it. */
export function connect(options: FleetOptions): Connection {
  const account = async (): Promise<string> => issuer.account?.() ?? tokens.current();
  const { host, apiUrl, identity, call, pacerFor, ...base } = setUp(options, account);
  const { secrets, brake, config } = base;
  const fetch = options.fetch ?? hostFetch(host);
  const http = createHttp(apiUrl, fetch);
  const issuer = chooseIssuer(host, options.token, () =>
    createAppIssuer({ ...base, host, http, repo: call.repo }),
  );
  const tokens = createTokenSource(base, issuer, async (token) => {
    if (!issuer.account) await requireSameAccount({ http, apiUrl, identity }, token);
  });
  const transport = createTransport(base, { apiUrl, http, tokens, secrets, identity, brake });
  const services = { ...base, platform: createPlatform(transport), pacer: pacerFor(transport.viewer) };

  const [kind, elsewhere] = config.store.split(":");
  const onHost: LeaseStore = { store: base.local, key: `board/${base.server}` };
  const onGitHub = new Map<string, LeaseStore>();
  function leaseStoreOf(repo: string): LeaseStore {
    if (kind !== "github") return onHost;
    const home = elsewhere ?? repo;
    const leases = onGitHub.get(home.toLowerCase()) ?? {
      store: scrubbed(createGitHubStore({ ...base, apiUrl, fetch, tokens, repo: home }), secrets),
      key: "board",
    };
    onGitHub.set(home.toLowerCase(), leases);
    return leases;
  }

  const boards = new WeakMap<LeaseStore, ReturnType<Context["board"]>>();
  const leasesOf = (context: Context) =>
    kind === "github" ? context.leaseStoreOf(context.repo()) : context.leaseStoreOf("");
  return {
    ...services,
    ...call,
    host,
    tokens,
    parentLock: host.env.FLEETGATE_LOCK,
    leaseStoreOf,
    leases() {
      return leasesOf(this).store;
    },
    board() {
      const leases = leasesOf(this);
      const board = boards.get(leases) ?? openRecord(base, leases.store, leases.key, BOARD);
      boards.set(leases, board);
      return board;
    },
    rehearsal() {
      const { store, key } = leasesOf(this);
      const rehearsed = { store: rehearse(store), key };
      return { ...this, leaseStoreOf: () => rehearsed };
    },
  };
}
