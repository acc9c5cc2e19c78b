import { Octokit } from "@octokit/core";
import pLimit from "p-limit";
import { FleetgateError, isFleetgateError, messageOf } from "../../core/errors.ts";
import { canonicalLogin } from "../../core/names.ts";
import { timeOf } from "../../core/words.ts";
import type { FleetEvent } from "../../shell/events.ts";
import { once } from "../../shell/once.ts";
import type { Clock } from "../../shell/ports/clock.ts";
import { errorsOf, failureOf, type GraphqlError, outage, type Reply, rateLimitOf } from "./failures.ts";

/** GitHub allows 100 requests in flight to a whole identity, and a fleet has many workers. */
export const READS_IN_FLIGHT = 4;
const READ_ATTEMPTS = 6;
const FIRST_BACKOFF_MS = 250;
const REQUEST_TIMEOUT_MS = 30_000;

type Viewer = { viewer: { login: string } };

/** What a {@link Transport} is made from. */
export interface TransportOptions {
  readonly apiUrl: string;
  readonly token: () => string;
  readonly fetch: typeof fetch;
  readonly clock: Clock;
  readonly signal: AbortSignal | undefined;
  readonly emit: (event: FleetEvent) => void;
}

/** A GraphQL document with its variables. */
export interface Query {
  readonly query: string;
  readonly variables?: Record<string, unknown>;
  /** Errors that are an answer, such as "no such issue". Any other spoils the whole reply. */
  readonly expected?: (error: GraphqlError) => boolean;
}

/** Requests to GitHub, with its failures turned into fleetgate's errors. */
export interface Transport {
  /** GitHub's time. */
  now(): number;
  /** The token's canonical login. It costs no request once any query has selected `viewer { login }`. */
  viewer(): Promise<string>;
  /** Reads, with retries. `build` is told how many have failed, so that it can ask for less. */
  query<Data>(build: Query | ((failures: number) => Query)): Promise<Data>;
}

/** Creates a {@link Transport} on Octokit. */
export function createTransport({ apiUrl, token, fetch, clock, signal, emit }: TransportOptions): Transport {
  const octokit = once(
    () => new Octokit({ auth: token(), baseUrl: apiUrl, userAgent: "fleetgate", request: { fetch } }),
  );
  const graphqlUrl = `${apiUrl.replace(/\/v3$/, "")}/graphql`;
  const inFlight = pLimit(READS_IN_FLIGHT);
  let skew = 0;
  let login: string | undefined;

  async function exchange(route: string, parameters: Record<string, unknown>): Promise<Reply> {
    const client = octokit();
    const timeout = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const request = { signal: signal ? AbortSignal.any([signal, timeout]) : timeout };
    const sentAt = clock.now();
    const reply: Reply = await client.request(route, { ...parameters, request }).catch((error) => {
      signal?.throwIfAborted();
      if (error.response) return error.response;
      throw outage(`no reply from ${new URL(apiUrl).host} (${messageOf(error)})`);
    });
    // The header has whole seconds, so it only bounds the skew; move no further than it demands.
    const date = Date.parse(String(reply.headers.date));
    if (date) skew = Math.min(Math.max(skew, date - clock.now()), date + 999 - sentAt);

    const limit = rateLimitOf(reply);
    if (!limit) return reply;
    const retryAt = timeOf(clock.now() + (limit.waitMs ?? 60_000));
    throw new FleetgateError("throttled", "GitHub's rate limit was reached", `Come back at ${retryAt}.`, {
      retryAt,
    });
  }

  async function graphql<Data>({ query, variables, expected }: Query): Promise<Data> {
    const reply = await exchange(`POST ${graphqlUrl}`, { data: { query, variables } });
    const errors = errorsOf(reply).filter((error) => !expected?.(error));
    const { data } = (reply.data ?? {}) as { data?: Data & Partial<Viewer> };
    if (errors.length > 0 || !data) throw failureOf(reply, errors);
    if (data.viewer) login = canonicalLogin(data.viewer.login);
    return data;
  }

  async function retrying<T>(attempt: (failures: number) => Promise<T>): Promise<T> {
    for (let failures = 0; ; failures++) {
      try {
        return await inFlight(attempt, failures);
      } catch (error) {
        if (!isFleetgateError(error)) throw error;
        // A proxy or server may echo the request back.
        if (error.code !== "no-token") error.message = error.message.replaceAll(token(), "[token]");
        if (error.code !== "github-failed" || failures + 1 === READ_ATTEMPTS) throw error;
        const waitMs = FIRST_BACKOFF_MS * 2 ** failures;
        emit({ type: "retry", cause: error.message, until: clock.now() + waitMs });
        await clock.sleep(waitMs, signal);
      }
    }
  }

  return {
    now: () => clock.now() + skew,
    // REST's `GET /user` is closed to Apps.
    viewer: once(async () => {
      if (!login) await retrying(() => graphql({ query: "query Viewer { viewer { login } }" }));
      if (!login) throw outage("it did not say whose token this is");
      return login;
    }),
    query: (build) => retrying((failures) => graphql(typeof build === "function" ? build(failures) : build)),
  };
}
