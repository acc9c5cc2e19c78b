import { request as httpRequest } from "node:http";
import { text } from "node:stream/consumers";
import { connect } from "../../lib/adapters/connect.ts";
import { startProxy } from "../../lib/adapters/proxy/server.ts";
import { createWorld } from "./world.js";

export const API = "https://api.github.com";
export const SHOP = "/repos/acme/shop";

/** A Proxy before the sandbox of `world`. `rest` and `graphql` ask through its `fetch`, and read the reply. */
export async function proxied(t, { world = createWorld(), fleet, ...options } = {}) {
  const lines = [];
  const context = connect(world.options(fleet));
  const proxy = await startProxy(context, { onWrite: (line) => lines.push(line), ...options });
  t.teardown(proxy.close);
  async function rest(route, json, init) {
    const [method, path] = route.split(" ");
    const response = await proxy.fetch(`${API}${path}`, {
      method,
      body: json && JSON.stringify(json),
      ...init,
    });
    return { status: response.status, json: JSON.parse((await response.text()) || "null") };
  }
  const graphql = (query, variables, init) => rest("POST /graphql", { query, variables }, init);
  return { ...world, context, proxy, lines, rest, graphql };
}

/** One request over a Proxy's unix socket, as gh sends it. */
export function overSocket({ socketPath }, { host = "api.github.com", headers, body, ...options }) {
  return new Promise((resolve, reject) => {
    httpRequest({ socketPath, headers: { host, ...headers }, ...options }, (response) =>
      text(response).then(
        (text) => resolve({ status: response.statusCode, headers: response.headers, text }),
        reject,
      ),
    )
      .on("error", reject)
      .end(body);
  });
}
