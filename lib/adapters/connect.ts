import { setMaxListeners } from "node:events";
import { DAY_MS } from "../core/time.ts";
import { BOARD } from "../shell/claims/board.ts";
import type { Context } from "../shell/context.ts";
import { once } from "../shell/once.ts";
import type { Store } from "../shell/ports/store.ts";
import { openRecord } from "../shell/records/record.ts";
import { createHttp } from "./github/http.ts";
import { createPlatform } from "./github/platform.ts";
import { createTransport, type Transport } from "./github/transport.ts";
import type { Host } from "./host/environment.ts";
import { hostFetch } from "./host/fetch.ts";
import { findRepo } from "./host/remotes.ts";
import { type FleetOptions, setUp } from "./setup.ts";
import { createGitHubStore } from "./stores/github.ts";
import { rehearse } from "./stores/rehearsal.ts";
import { scrubbed } from "./stores/scrubbed.ts";
import { createAppIssuer } from "./tokens/app.ts";
import { chooseIssuer } from "./tokens/issuers.ts";
import { requireSameAccount } from "./tokens/same-account.ts";
import { createTokenSource, type TokenSource } from "./tokens/source.ts";

const PATIENT_MS = DAY_MS;

/** A {@link Context}, and the host that it runs on. */
export interface Connection extends Context {
  readonly host: Host;
  readonly tokens: TokenSource;
}

/** Makes the ports real. Nothing is asked of GitHub until a use case needs it. */
export function connect(options: FleetOptions): Connection {
  const account = async (): Promise<string> => issuer.account?.() ?? tokens.current();
  const { host, apiUrl, identity, join, ...base } = setUp(options, account);
  const { secrets } = base;
  const http = createHttp(apiUrl, options.fetch ?? hostFetch(host));
  const repo = once(() => findRepo(host, options.repo));
  const issuer = chooseIssuer(host, options.token, () => createAppIssuer({ ...base, host, http, repo }));
  const tokens = createTokenSource(base, issuer, async (token) => {
    if (!issuer.account) await requireSameAccount({ http, apiUrl, identity }, token);
  });
  const unabortable = once(() => under(undefined));

  function under(given: AbortSignal | undefined, patience?: "patient"): Connection {
    // Every wait listens to it, and Node would print a warning at the eleventh.
    const signal = given && AbortSignal.any([given]);
    if (signal) setMaxListeners(0, signal);
    const config = patience
      ? { ...base.config, pace: { ...base.config.pace, maxWait: PATIENT_MS } }
      : base.config;
    const pace = join(signal, () => transport.viewer(), config.pace);
    const transport: Transport = createTransport(
      { ...base, signal },
      { apiUrl, http, tokens, secrets, identity, brake: pace.brake },
    );
    const platform = createPlatform(transport);
    const [kind, elsewhere] = base.config.store.split(":");
    const onGitHub = kind === "github";

    const withLeases = (leases: () => Store): Connection => {
      const context: Connection = {
        ...base,
        ...pace,
        config,
        signal,
        host,
        tokens,
        parentLock: host.env.FLEETGATE_LOCK,
        repo,
        platform,
        leases,
        board: once(() => openRecord(context, leases(), onGitHub ? "board" : `board/${base.server}`, BOARD)),
        under: (other, patient) =>
          patient || other ? under(other, patient) : signal ? unabortable() : context,
        rehearsal: () => withLeases(once(() => rehearse(leases()))),
      };
      return context;
    };
    return withLeases(
      once(() =>
        onGitHub
          ? scrubbed(
              createGitHubStore({ ...base, ...pace, platform, repo }, transport, elsewhere ?? repo()),
              secrets,
            )
          : base.local,
      ),
    );
  }

  return under(options.signal);
}
