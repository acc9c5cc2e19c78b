import type { Octokit } from "@octokit/core";
import { isFleetgateError } from "../core/errors.ts";
import { canonicalLogin } from "../core/names.ts";
import { fieldsOf } from "../core/pace/mutations.ts";
import { partlyDone } from "../core/pace/requests.ts";
import { once } from "../shell/once.ts";
import { callerBatch, execPaced } from "../shell/pace/commands.ts";
import { createLines } from "../shell/proxy/lines.ts";
import { openBoards } from "./boards.ts";
import { type Reply, rateLimited, rateLimitOf } from "./github/failures.ts";
import { CONNECTION_HEADERS } from "./github/http.ts";
import { VIEWER } from "./github/transport.ts";
import { hostFetch } from "./host/fetch.ts";
import { outerProxyOf, throughOuterProxy } from "./host/outer-proxy.ts";
import { addToken } from "./host/secrets.ts";
import { classify } from "./proxy/classify.ts";
import { type FleetOptions, setUp } from "./setup.ts";

/** An instance of `Octokit`. It is not named as one, because that type would add 16 MB to every install. */
type AnyOctokit = { readonly [Member in "auth" | "graphql" | "hook" | "request"]: object };

/**
 * An Octokit plugin that sends your REST writes and GraphQL mutations through the fleet's ledger.
 * Reads are left alone. Settings come from `fleetgate.json`, or from the `fleetgate` option.
 *
 * @example
 * const octokit = new (Octokit.plugin(pacedOctokit))({ auth: process.env.GH_TOKEN });
 */
export function pacedOctokit(
  client: AnyOctokit,
  options: { auth?: unknown; fleetgate?: FleetOptions },
): void {
  const octokit = client as Octokit;
  const viewer: () => Promise<string> = once(async () => {
    const known = await pace.identity.known();
    if (known) return known;
    const { viewer } = await octokit.graphql<{ viewer: { login: string } }>(VIEWER);
    await pace.identity.learn(canonicalLogin(viewer.login));
    return canonicalLogin(viewer.login);
  });
  // Other kinds of auth have no lasting token to remember the login by.
  const token = async () => (typeof options.auth === "string" ? options.auth : String(Math.random()));
  const setup = setUp(options.fleetgate ?? {}, token, octokit.request.endpoint.DEFAULTS.baseUrl);
  if (typeof options.auth === "string") addToken(setup.secrets, options.auth);
  const fetch =
    options.fleetgate?.fetch ?? octokit.request.endpoint.DEFAULTS.request?.fetch ?? hostFetch(setup.host);
  const tokens = {
    // Octokit's strategies keep their own tokens fresh. Those that have only one ignore the type.
    async current() {
      const { token = "" } = (await octokit.auth({ type: "installation" })) as { token?: string };
      addToken(setup.secrets, token);
      return token;
    },
    refresh: async () => undefined,
  };
  // The pace has no use for the present names of the repositories on a board.
  const { sharedPace } = openBoards(
    setup,
    { fetch: throughOuterProxy(setup.host, fetch), tokens },
    { presentNames: async () => [] },
  );
  const pace = { ...setup, pacer: setup.pacerFor(viewer, sharedPace) };

  const call = setup.callOf();
  const proxy = outerProxyOf(setup.host);
  const inLine = createLines();

  octokit.hook.wrap("request", async (request, endpoint) => {
    Object.assign(endpoint.headers, CONNECTION_HEADERS);
    const { method, url, body } = octokit.request.endpoint.parse(endpoint);
    const content = classify({ method, path: new URL(url).pathname, parameters: fieldsOf(body) })?.content;
    if (proxy) {
      const own = endpoint.request?.fetch ?? globalThis.fetch;
      const paced = content === undefined;
      endpoint.request = { ...endpoint.request, fetch: throughOuterProxy(setup.host, own, { paced }) };
      // Only the Proxy knows the Gate and the Claim, so it takes the turn. One by one, no write outwaits its hold.
      if (!paced && (await tokens.current().catch(() => {})) === proxy.placeholder) {
        const turn = { content: content > 0, proxied: true };
        return inLine("writes", undefined, () =>
          execPaced({ ...pace, ...call, platform: { viewer } }, async () => request(endpoint), turn),
        );
      }
    }

    /** Sends once. A rate-limit reply stops the fleet; it is handed back as it came, with its error beside it. */
    async function attempt() {
      const outcome = Promise.resolve(request(endpoint));
      const reply: Reply | undefined = await outcome.catch((error) => error.response);
      const limit = reply && rateLimitOf(reply);
      if (limit) await pace.brake.pull(limit.waitMs);
      return { outcome, refusal: limit && !partlyDone(reply.data) ? rateLimited(reply) : undefined };
    }
    if (content === undefined) return (await attempt()).outcome;

    const write = { content: content > 0, batch: callerBatch(pace) };
    // GitHub counts each thing that a document creates, so each takes a turn.
    for (let extra = 1; extra < content; extra++) await pace.pacer.turn(call, write, async () => {});
    let last: Awaited<ReturnType<typeof attempt>> | undefined;
    try {
      return await pace.pacer.turn(call, write, async () => {
        last = await attempt();
        if (last.refusal) throw last.refusal;
        return last.outcome;
      });
    } catch (error) {
      if (last && isFleetgateError(error, "rate-limited")) return last.outcome;
      throw error;
    }
  });
}
