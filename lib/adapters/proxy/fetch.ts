import pTimeout from "p-timeout";
import type { Entrance } from "./listen.ts";

const MAX_REDIRECTS = 20;
const KEEPS_METHOD = [307, 308];
const REDIRECTS = [301, 302, 303, ...KEEPS_METHOD];

/** Dresses an {@link Entrance} as a `fetch`, which follows redirects and rejects when it is aborted. */
export function asFetch(enter: Entrance): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    // The caller's own signal, as the Request's follows it only for as long as the Request is kept.
    const left = init?.signal ?? request.signal;
    const headers = new Headers(request.headers);
    let url = new URL(request.url);
    let { method } = request;
    let hasBody = request.body !== null;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      left.throwIfAborted();
      const follows = request.redirect !== "manual";
      const body = hasBody ? (follows ? request.clone() : request).body : null;
      const answer = enter({ method, url, headers, body, left });
      const response = await pTimeout(answer, { milliseconds: Number.POSITIVE_INFINITY, signal: left });
      const location = REDIRECTS.includes(response.status) && response.headers.get("location");
      if (!location || !follows) return Object.defineProperty(response, "url", { value: url.href });
      if (request.redirect === "error") break;

      const next = new URL(location, url);
      if (next.origin !== url.origin) headers.delete("authorization");
      url = next;
      if (method !== "HEAD" && !KEEPS_METHOD.includes(response.status)) {
        method = "GET";
        hasBody = false;
      }
    }
    throw new TypeError("fetch failed", { cause: new Error("unexpected redirect") });
  };
}
