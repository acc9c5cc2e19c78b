import { once } from "../../shell/once.ts";
import type { Host } from "./environment.ts";

/** A `fetch` that honours the usual proxy variables, which Node's own ignores. */
export function hostFetch({ env }: Host): typeof fetch {
  const proxies = {
    httpProxy: env.http_proxy ?? env.HTTP_PROXY,
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY,
    noProxy: env.no_proxy ?? env.NO_PROXY,
  };
  if (!proxies.httpProxy && !proxies.httpsProxy) return fetch;
  const proxied = once(async () => {
    const undici = await import("undici");
    return {
      fetch: undici.fetch as unknown as typeof fetch,
      dispatcher: new undici.EnvHttpProxyAgent(proxies),
    };
  });
  return async (url, init) => {
    const { fetch, dispatcher } = await proxied();
    return fetch(url, { ...init, dispatcher } as unknown as RequestInit);
  };
}
