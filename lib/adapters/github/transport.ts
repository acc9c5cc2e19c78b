import pLimit from "p-limit";
import { isFleetgateError } from "../../core/errors.ts";
import { canonicalLogin } from "../../core/names.ts";
import type { Allowance } from "../../core/watching/allowance.ts";
import type { Call } from "../../shell/context.ts";
import type { Brake } from "../../shell/pace/brake.ts";
import type { Identity } from "../../shell/pace/identity.ts";
import type { Runtime } from "../../shell/runtime.ts";
import type { Secrets } from "../../shell/secrets.ts";
import { sharedRead } from "../../shell/shared-read.ts";
import { type RetryOptions, retry } from "../../shell/waiting.ts";
import type { TokenSource } from "../tokens/source.ts";
import { type BatchSizes, createBatchSizes } from "./batch-sizes.ts";
import { downloadTail } from "./download.ts";
import {
  errorsOf,
  failureOf,
  type GraphqlError,
  outage,
  type Reply,
  rateLimited,
  rateLimitOf,
  timedOut,
} from "./failures.ts";
import type { Http, HttpOptions } from "./http.ts";
import { createServerTime } from "./server-time.ts";

/** GitHub allows 100 requests in flight to a whole identity, and a fleet has many workers. */
const READS_IN_FLIGHT = 6;
const READ_ATTEMPTS = 6;
const READ_RETRIES: RetryOptions = {
  firstMs: 500,
  mostMs: 8000,
  tries: READ_ATTEMPTS,
  when: (error) => isFleetgateError(error, "github-failed"),
};
/** How many polled replies are kept. Past that, the one asked for longest ago is forgotten. */
const POLLED_PATHS = 256;
const FOUND = 302;
const NOT_MODIFIED = 304;
const UNAUTHORIZED = 401;

type RequestOptions = Omit<HttpOptions, "token">;

/** Asks whose token this is. REST's `GET /user` is closed to Apps. */
export const VIEWER = "query Viewer { viewer { login } }";

/** The GraphQL endpoint that goes with a REST root. */
export const graphqlUrlOf = (apiUrl: string): string => `${apiUrl.replace(/\/v3$/, "")}/graphql`;

/** What a {@link Transport} is made from. */
export interface TransportOptions {
  readonly apiUrl: string;
  readonly http: Http;
  /** For downloads, which are not requests to the API. */
  readonly fetch: typeof fetch;
  readonly tokens: TokenSource;
  readonly secrets: Secrets;
  readonly identity: Identity;
  readonly brake: Brake;
}

/** What any query may select beside its own subject, which saves asking for it. */
interface Incidental {
  readonly viewer?: { login?: string };
  readonly repository?: { viewerPermission?: string | null } | null;
}

/** A GraphQL document with its variables. */
export interface Query {
  readonly query: string;
  readonly variables?: Record<string, unknown>;
  /** Errors that are an answer, such as "no such issue". Any other spoils the whole reply. */
  readonly expected?: (error: GraphqlError) => boolean;
}

/** Requests to GitHub, with its failures turned into fleetgate's errors. Reads are retried; a write only if its token was rejected. */
export interface Transport {
  /** GitHub's time. */
  now(): number;
  /** The token's canonical login. It costs no request once any query has selected `viewer { login }`. */
  viewer(call: Call): Promise<string>;
  /** The account's role in `repo`, as of the latest query that selected `viewerPermission` there. It is null for an App. */
  roleIn(repo: string): string | null | undefined;
  /** `build` is told how many tries have failed, so that it can ask for less. */
  query<Data>(
    call: Call,
    build: Query | ((failures: number) => Query),
    onTimeout?: () => void,
  ): Promise<Data>;
  readonly batchSizes: BatchSizes;
  /** The hourly allowances that replies have told of. */
  allowances(): Allowance[];
  get<Data>(call: Call, path: string): Promise<Data>;
  /** A `get` that is asked again and again. While its answer stays the same, it costs nothing of the hourly limit. */
  poll<Data>(call: Call, path: string): Promise<Data>;
  /** The last `bytes` of the download that `path` redirects to. Its host gets no token. */
  tail(call: Call, path: string, bytes: number): Promise<string>;
  mutate<Data>(mutation: Query): Promise<Data>;
  /** Unless `confined`, it follows an issue or repository that has moved. */
  write<Data>(method: string, path: string, body?: object, confined?: boolean): Promise<Data>;
}

/** A server with no rate limits sends none of these headers. */
function allowanceOf({ headers }: Reply): Allowance | undefined {
  const figure = (name: string) => Number(headers[`x-ratelimit-${name}`]);
  const allowance = {
    limit: figure("limit"),
    remaining: figure("remaining"),
    resetAt: figure("reset") * 1000,
  };
  return Object.values(allowance).every(Number.isFinite) ? allowance : undefined;
}

/** Creates a {@link Transport} on Octokit. */
export function createTransport(
  { clock, random }: Runtime,
  { apiUrl, http, fetch, tokens, secrets, identity, brake }: TransportOptions,
): Transport {
  const graphqlUrl = graphqlUrlOf(apiUrl);
  const inFlight = pLimit(READS_IN_FLIGHT);
  const polled = new Map<string, Reply>();
  const allowances = new Map<unknown, Allowance>();
  const time = createServerTime(clock);

  /** Replies are scrubbed too: a server may echo a request, and what was read may be clipped, compared or logged. */
  async function send(method: string, url: string, options: RequestOptions, token: string): Promise<Reply> {
    const sentAt = clock.now();
    const body = secrets.scrub(options.body);
    const reply = await http(method, secrets.scrub(url), { ...options, body, token }).catch((error) => {
      throw secrets.scrub(error);
    });
    time.observe(reply.headers.date, sentAt);
    const allowance = allowanceOf(reply);
    if (allowance) allowances.set(reply.headers["x-ratelimit-resource"], allowance);
    return { ...reply, data: secrets.scrub(reply.data) };
  }

  async function exchange(method: string, url: string, options: RequestOptions): Promise<Reply> {
    const token = await tokens.current();
    let reply = await send(method, url, options, token);
    // A request whose token was rejected did nothing, so even a write can go again.
    const fresh = reply.status === UNAUTHORIZED && (await tokens.refresh(token));
    if (fresh) reply = await send(method, url, options, fresh);

    const limit = rateLimitOf(reply);
    if (!limit) return reply;
    await brake.pull(limit.waitMs);
    throw rateLimited(reply);
  }

  async function rest(
    method: string,
    path: string,
    options: RequestOptions,
    confined = false,
  ): Promise<Reply> {
    const isLocation = (reply: Reply) => options.locates && reply.status === FOUND;
    const follow = (reply: Reply) => {
      if (isLocation(reply)) return reply;
      // After a rename or transfer. `fetch` would follow with a GET, and report a write that never happened.
      const { status, headers } = reply;
      const moved =
        status >= 300 && status < 400 && headers.location && URL.parse(String(headers.location), apiUrl);
      return moved && !confined && moved.origin === new URL(apiUrl).origin
        ? exchange(method, moved.href, options)
        : reply;
    };
    const reply = await exchange(method, path, options).then(follow);
    if (isLocation(reply) || (reply.status === NOT_MODIFIED && options.etag)) return reply;
    if (reply.status >= 300) throw failureOf(reply);
    if (reply.data === null && reply.status === 200) throw outage("its reply was empty");
    return reply;
  }

  const roles = new Map<string, string | null>();

  async function graphql<Data>(
    { query, variables, expected }: Query,
    abort?: AbortSignal,
    onTimeout?: () => void,
  ): Promise<Data> {
    const reply = await exchange("POST", graphqlUrl, { body: { query, variables }, signal: abort });
    if (timedOut(reply)) onTimeout?.();
    const errors = errorsOf(reply).filter((error) => !expected?.(error));
    const { data } = (reply.data ?? {}) as { data?: Data & Incidental };
    if (errors.length > 0 || !data) throw failureOf(reply, errors);
    if (data.viewer?.login) await identity.learn(canonicalLogin(data.viewer.login));
    const role = data.repository?.viewerPermission;
    if (role !== undefined) roles.set(`${variables?.owner}/${variables?.name}`.toLowerCase(), role);
    return data;
  }

  /** A stop is waited out with no place in flight held, as another call may be aborted or have less patience. */
  async function outsideStops<T>(call: Call, attempt: () => Promise<T>): Promise<T> {
    for (let refusals = 0; ; await brake.wait(call)) {
      try {
        const sent = await inFlight(async () => !(await brake.stopped()) && { result: await attempt() });
        if (sent) return sent.result;
      } catch (error) {
        if (!isFleetgateError(error, "rate-limited") || ++refusals === READ_ATTEMPTS) throw error;
      }
    }
  }

  const read = <T>(call: Call, attempt: (failures: number) => Promise<T>) =>
    retry({ ...call, clock, random }, READ_RETRIES, (failures) =>
      outsideStops(call, () => attempt(failures)),
    );

  const query: Transport["query"] = (call, build, onTimeout) =>
    read(call, (failures) =>
      graphql(typeof build === "function" ? build(failures) : build, call.signal, onTimeout),
    );
  const get = (call: Call, path: string, etag?: string) =>
    read(call, () => rest("GET", path, { signal: call.signal, etag }));
  const askViewer = sharedRead((call) => query(call, { query: VIEWER }));

  return {
    now: time.now,
    roleIn: (repo) => roles.get(repo.toLowerCase()),
    async viewer(call) {
      if (!(await identity.known())) await askViewer(call);
      const login = await identity.known();
      if (!login) throw outage("it did not say whose token this is");
      return login;
    },
    query,
    batchSizes: createBatchSizes(clock),
    allowances: () => [...allowances.values()],
    get: async <Data>(call: Call, path: string) => (await get(call, path)).data as Data,
    async poll<Data>(call: Call, path: string) {
      const last = polled.get(path);
      const reply = await get(call, path, last?.headers.etag?.toString());
      const current = last && reply.status === NOT_MODIFIED ? last : reply;
      polled.delete(path);
      polled.set(path, current);
      if (polled.size > POLLED_PATHS) polled.delete(polled.keys().next().value as string);
      return current.data as Data;
    },
    async tail(call, path, bytes) {
      const { headers } = await read(call, () => rest("GET", path, { signal: call.signal, locates: true }));
      const url = new URL(String(headers.location), apiUrl);
      return secrets.scrub(await downloadTail(fetch, url, bytes, call.signal));
    },
    // A write that has left is never aborted: its answer is worth more than a quick exit.
    mutate: (mutation) => graphql(mutation),
    write: async <Data>(method: string, path: string, body?: object, confined?: boolean) =>
      (await rest(method, path, { body }, confined)).data as Data,
  };
}
