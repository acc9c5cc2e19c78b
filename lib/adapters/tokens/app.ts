import { request } from "@octokit/request";
import pLimit from "p-limit";
import { FleetgateError, messageOf } from "../../core/errors.ts";
import type { Clock } from "../../shell/ports/clock.ts";
import type { Secrets } from "../../shell/secrets.ts";
import { failureOf, outage, type Reply, rateLimitOf } from "../github/failures.ts";
import type { Http } from "../github/http.ts";
import type { Host } from "../host/environment.ts";
import { addToken } from "../host/secrets.ts";
import type { Issuer } from "./source.ts";

/** An installation's token lasts an hour. */
const RENEW_AFTER_MS = 55 * 60_000;
const SET_BOTH =
  'Set FLEETGATE_APP_ID to the App\'s id, and FLEETGATE_APP_KEY to the text of its private key, as in "$(cat app.pem)".';

/** The library shares a token among all who ask for one installation id at once, even if their servers differ. */
const oneAtATime = pLimit(1);

/** What an App's tokens are minted with. */
export interface AppNeeds {
  readonly host: Host;
  readonly clock: Clock;
  readonly secrets: Secrets;
  readonly http: Http;
  repo(): string;
}

/** Mints tokens for the installation of the environment's App that covers the fleet's repository. */
export function createAppIssuer({ host, clock, secrets, http, repo }: AppNeeds): Issuer {
  const appId = host.env.FLEETGATE_APP_ID?.trim();
  const privateKey = host.env.FLEETGATE_APP_KEY?.replace(/(?:\\r)?\\n|\r\n/g, "\n").trim();
  /** How far GitHub's clock is ahead. It refuses a signature that is dated half a minute into its future. */
  let skewMs = 0;

  function refusalOf(reply: Reply): FleetgateError {
    if (reply.status === 404) {
      const fix = "Install it on that repository, from the App's settings page.";
      return new FleetgateError("no-permission", `The App ${appId} is not installed on ${repo()}`, fix);
    }
    // An App's own limit is not the fleet's, so it stops nobody.
    if (rateLimitOf(reply)) return outage("it is limiting the App's requests for tokens");
    const failure = failureOf(reply);
    return reply.status === 401
      ? new FleetgateError("bad-token", `The App ${appId} could not sign in. ${failure.message}`, SET_BOTH)
      : failure;
  }

  async function send(method: string, path: string, jwt: string): Promise<Reply> {
    addToken(secrets, jwt);
    const reply = await http(method, path, { token: jwt });
    const date = Date.parse(String(reply.headers.date));
    if (date) skewMs = date - clock.now();
    if (reply.status >= 300) throw refusalOf({ ...reply, data: secrets.scrub(reply.data) });
    return reply;
  }

  /** Sends the library's requests the way that all others go: through the fleet's `fetch`, with its timeout. */
  function hook(_: unknown, options: Parameters<typeof request.endpoint.parse>[0]): Promise<Reply> {
    const { method, url, headers } = request.endpoint.parse({ ...options, baseUrl: "" });
    return send(method, url, String(headers.authorization).replace(/^bearer /, ""));
  }

  async function mint(): Promise<string> {
    if (!appId || !privateKey) {
      throw new FleetgateError("no-token", `FLEETGATE_APP_${appId ? "KEY" : "ID"} is not set`, SET_BOTH);
    }
    const { createAppAuth } = await import("@octokit/auth-app");
    const auth = createAppAuth({
      appId,
      privateKey,
      request: request.defaults({ request: { hook } }),
      timeDifference: Math.round((clock.now() + skewMs - Date.now()) / 1000),
    });
    const { token: jwt } = await auth({ type: "app" }).catch((error) => {
      const message = `FLEETGATE_APP_KEY is not a private key (${messageOf(error)})`;
      throw new FleetgateError("no-token", message, SET_BOTH, {}, { cause: error });
    });
    const { id } = (await send("GET", `/repos/${repo()}/installation`, jwt)).data as { id: number };
    return (await oneAtATime(() => auth({ type: "installation", installationId: id }))).token;
  }

  return {
    renewAfterMs: RENEW_AFTER_MS,
    account: () => `app ${appId}`,
    async issue() {
      const assumedMs = skewMs;
      return mint().catch((error) => {
        // The Date header has whole seconds; a greater change means that the signature was dated wrongly.
        if (Math.abs(skewMs - assumedMs) <= 1000) throw error;
        return mint();
      });
    },
  };
}
