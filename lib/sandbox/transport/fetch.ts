import type { Handler, Incoming } from "./exchange.ts";

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const MAX_REDIRECTS = 20;

/** Dresses a handler as a WHATWG `fetch`. */
export function asFetch(handle: Handler): typeof fetch {
  return async (input, init = {}) => {
    const { body = "" } = init;
    // Building a Request costs more than most answers, so the usual call does without.
    const incoming =
      input instanceof Request || !(typeof body === "string" || body instanceof Uint8Array)
        ? await fromRequest(new Request(input, init))
        : describe(input, init, body);
    return send(handle, incoming, init.redirect ?? (input instanceof Request ? input.redirect : "follow"), 0);
  };
}

async function send(
  handle: Handler,
  incoming: Incoming,
  mode: Request["redirect"],
  hops: number,
): Promise<Response> {
  incoming.signal?.throwIfAborted();
  const response = await unlessAborted(handle(incoming), incoming.signal);
  const location = REDIRECTS.has(response.status) && response.headers.get("location");
  if (!location || mode === "manual")
    return Object.defineProperties(response, {
      url: { value: incoming.url.href, configurable: true },
      redirected: { value: hops > 0, configurable: true },
    });
  if (mode === "error" || hops >= MAX_REDIRECTS)
    throw new TypeError("fetch failed", { cause: new Error("unexpected redirect") });
  return send(handle, redirected(incoming, response.status, location), mode, hops + 1);
}

// By the Fetch standard a POST that meets a 301 becomes a GET, so the write is lost without an error.
function redirected(incoming: Incoming, status: number, location: string): Incoming {
  const url = new URL(location, incoming.url);
  const becomesGet = status === 303 || (status < 303 && incoming.method === "POST");
  return {
    ...incoming,
    url,
    authorization: url.origin === incoming.url.origin ? incoming.authorization : null,
    ...(becomesGet && { method: "GET", body: "" }),
  };
}

async function fromRequest(request: Request): Promise<Incoming> {
  return describe(request.url, request, new Uint8Array(await request.arrayBuffer()));
}

function describe(
  url: string | URL,
  init: Pick<RequestInit, "method" | "headers" | "signal">,
  body: Incoming["body"],
): Incoming {
  const headers = new Headers(init.headers);
  return {
    method: init.method?.toUpperCase() ?? "GET",
    url: new URL(url),
    authorization: headers.get("authorization"),
    ifNoneMatch: headers.get("if-none-match"),
    gitProtocol: headers.get("git-protocol"),
    contentEncoding: headers.get("content-encoding"),
    body,
    signal: init.signal ?? undefined,
  };
}

// An injected fault may hang without watching the signal.
function unlessAborted(work: Promise<Response>, signal?: AbortSignal): Promise<Response> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
