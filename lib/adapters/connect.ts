import type { Context } from "../shell/context.ts";
import { once } from "../shell/once.ts";
import { createPlatform } from "./github/platform.ts";
import { createTransport, type Transport } from "./github/transport.ts";
import { findRepo, findToken, type Host } from "./host/environment.ts";
import { hostFetch } from "./host/fetch.ts";
import { type FleetOptions, setUp } from "./setup.ts";

/** Makes the ports real. Nothing is asked of GitHub until a use case needs it. */
export function connect(options: FleetOptions): Context & { readonly host: Host } {
  const token: () => string = once(() => findToken(host, options.token));
  const { host, apiUrl, identity, ...base } = setUp(options, token, () => transport.viewer());
  const fetch = options.fetch ?? hostFetch(host);
  const transport: Transport = createTransport(base, { apiUrl, token, fetch, identity, brake: base.brake });
  return {
    ...base,
    host,
    platform: createPlatform(transport),
    repo: once(() => findRepo(host, options.repo)),
  };
}
