import { gitCall, gitRefusal } from "../git/call.ts";
import { graphqlCall } from "../graphql/call.ts";
import { signerOf } from "../model/apps.ts";
import type { User } from "../model/records.ts";
import { bearerOf, fullLogin } from "../model/world.ts";
import { restCall } from "../rest/call.ts";
import { APP_PATH } from "../rest/routes/apps.ts";
import { budgetHeaders, createBudgets } from "./budgets.ts";
import { type ContentLimits, createContentLimiter } from "./content-limits.ts";
import {
  type Call,
  type Handler,
  type Incoming,
  type LoggedRequest,
  type Reply,
  refusal,
  type Server,
} from "./exchange.ts";
import { type Faults, underFault } from "./faults.ts";
import { RATE_LIMITS } from "./rate-limits.ts";

/** How long a reply takes: so much a request and so much a resolved connection, or any function of it. */
export type Latency = { requestMs?: number; connectionMs?: number } | ((request: LoggedRequest) => number);

/** The way every request goes, and the record of those that went. */
export interface Pipeline {
  readonly handle: Handler;
  readonly requests: LoggedRequest[];
  maxInFlight: number;
}

const MALFORMED = Symbol("malformed");

/** Creates the pipeline: log, inject faults, authenticate, perform, wait, reply. */
export function createPipeline(
  server: Server,
  faults: Faults,
  latency: Latency,
  { contentLimits, hourlyLimit }: { contentLimits: ContentLimits | false; hourlyLimit: number | false },
): Pipeline {
  const { clock } = server.world;
  const budgets = createBudgets(clock, hourlyLimit);
  const spend = (viewer: User, call: Call, points: number) =>
    budgets(`${viewer.id} ${call.resource}`, points);
  const admit = createContentLimiter(clock, contentLimits);
  const pipeline: Pipeline = { handle, requests: [], maxInFlight: 0 };
  let inFlight = 0;

  async function handle(incoming: Incoming): Promise<Response> {
    const { method, url, authorization, signal } = incoming;
    const at = clock.now();
    const caller = (APP_PATH.test(url.pathname) ? signerOf : bearerOf)(server.world, authorization);
    const viewer = typeof caller === "string" ? undefined : caller;
    const toGit = gitCall(server, incoming);
    const text = toGit ? "" : textOf(incoming.body);
    const parsed = parseJson(text);
    const body = parsed === MALFORMED ? text : parsed;
    const isGraphql = method === "POST" && /^(?:\/api)?\/graphql$/.test(url.pathname);
    const call = toGit ?? (isGraphql ? graphqlCall(server, body) : restCall(server, incoming, body));
    const request: LoggedRequest = {
      at,
      method,
      path: url.pathname,
      query: Object.fromEntries(url.searchParams),
      login: viewer ? fullLogin(viewer) : null,
      operation: call.operation,
      body,
      write: call.write,
      content: call.creations > 0,
      lease: call.git === "push",
      ...(call.git && { git: call.git }),
      endedAt: null,
      status: 0,
      points: 0,
      connections: 0,
    };
    pipeline.requests.push(request);
    pipeline.maxInFlight = Math.max(pipeline.maxInFlight, ++inFlight);
    const answer = (partial: boolean) => {
      if (typeof caller === "string") return (toGit ? gitRefusal : refusal)(401, caller);
      if (parsed === MALFORMED) return refusal(400, "Problems parsing JSON");
      return perform(call, caller, request, partial);
    };
    const dress = (reply: Reply) => ({
      ...reply,
      headers: {
        ...(viewer && !toGit && budgetHeaders(call.resource, spend(viewer, call, 0))),
        ...reply.headers,
      },
    });
    try {
      const response = await underFault(faults.take(request), request, answer, dress);
      const leftMs = latencyOf(latency, request) - (clock.now() - at);
      if (leftMs > 0) await clock.sleep(leftMs, signal);
      if (!response)
        throw new TypeError("fetch failed", {
          cause: Object.assign(new Error("other side closed"), { code: "ECONNRESET" }),
        });
      if (!response.headers.has("date")) response.headers.set("date", new Date(clock.now()).toUTCString());
      request.status = response.status;
      return response;
    } finally {
      request.endedAt = clock.now();
      inFlight--;
    }
  }

  function perform(call: Call, viewer: User, request: LoggedRequest, partial: boolean): Reply {
    if (!call.git && spend(viewer, call, 0).remaining === 0) {
      // The allowance's own headers say when it is renewed.
      const spelling = call.resource === "core" ? "restPrimary403" : "graphqlRateLimit";
      return { ...RATE_LIMITS[spelling].reply(clock.now(), 0), headers: {} };
    }
    const waitSeconds = Math.ceil(admit(viewer, call.creations) / 1000);
    if (waitSeconds > 0) {
      const spelling = call.resource === "core" ? "restSecondaryRetryAfter" : "graphqlSecondary403";
      return RATE_LIMITS[spelling].reply(clock.now(), waitSeconds);
    }
    const charge = (points: number) => {
      request.points += points;
      return spend(viewer, call, points);
    };
    return call.perform({ viewer, request, partial, charge });
  }

  return pipeline;
}

function latencyOf(latency: Latency, request: LoggedRequest): number {
  if (typeof latency === "function") return latency(request);
  return (latency.requestMs ?? 0) + (latency.connectionMs ?? 0) * request.connections;
}

function textOf(body: Incoming["body"]): string {
  return typeof body === "string" ? body : new TextDecoder().decode(body);
}

function parseJson(text: string): unknown {
  try {
    return text === "" ? undefined : JSON.parse(text);
  } catch {
    return MALFORMED;
  }
}
