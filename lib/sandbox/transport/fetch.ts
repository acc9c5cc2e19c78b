import type { Handler, Incoming } from "./exchange.ts";

/** Dresses a handler as a WHATWG `fetch`. */
export function asFetch(handle: Handler): typeof fetch {
  return async (input, init = {}) => {
    const { body = "" } = init;
    // Building a Request costs more than most answers, so the usual call does without.
    const incoming =
      input instanceof Request || typeof body !== "string"
        ? await fromRequest(new Request(input, init))
        : describe(input, init, body);
    incoming.signal?.throwIfAborted();
    const response = await unlessAborted(handle(incoming), incoming.signal);
    return Object.defineProperty(response, "url", { value: incoming.url.href, configurable: true });
  };
}

async function fromRequest(request: Request): Promise<Incoming> {
  return describe(request.url, request, await request.text());
}

function describe(
  url: string | URL,
  init: Pick<RequestInit, "method" | "headers" | "signal">,
  text: string,
): Incoming {
  return {
    method: init.method?.toUpperCase() ?? "GET",
    url: new URL(url),
    authorization: new Headers(init.headers).get("authorization"),
    text,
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
