// The other host, to which GitHub redirects a request for a job's log.
import { MINUTE_MS } from "../../core/time.ts";
import type { Check } from "../model/review-records.ts";
import { nodeId, type World } from "../model/world.ts";
import { type Handler, type Incoming, type Reply, toResponse } from "./exchange.ts";

const LOG_PATH = /^\/actions-results\/(\d+)\/job-logs\.txt$/;

/** Where a job's log can be read for a minute. For a served sandbox, that is its own port by another name. */
export function logUrl({ clock }: World, api: URL, { id }: Check): string {
  const url = new URL(`/actions-results/${id}/job-logs.txt?se=${clock.now() + MINUTE_MS}`, api);
  url.hostname = api.hostname === "127.0.0.1" ? "localhost" : "results.blob.localhost";
  return url.href;
}

/** Answers requests for logs, and passes all others on. */
export function withLogHost(world: World, handle: Handler): Handler {
  return (incoming) => {
    const [, id] = LOG_PATH.exec(incoming.url.pathname) ?? [];
    return id ? Promise.resolve(toResponse(serveLog(world, incoming, Number(id)))) : handle(incoming);
  };
}

function serveLog(world: World, { url, authorization }: Incoming, id: number): Reply {
  const check = world.nodes.get(nodeId({ type: "CheckRun", id }));
  if (check?.type !== "CheckRun") return { status: 404, body: "The specified blob does not exist." };
  check.repo.logReads.push({ id, withToken: authorization !== null });
  if (authorization !== null) return { status: 401, body: "Server failed to authenticate the request." };
  if (world.clock.now() >= Number(url.searchParams.get("se")))
    return { status: 403, body: "Signature not valid in the specified time frame." };
  const stamp = new Date(check.startedAt).toISOString().replace("Z", "0000Z");
  const lines = check.log.replace(/\n$/, "").split("\n");
  return { status: 200, body: `\uFEFF${lines.map((line) => `${stamp} ${line}\n`).join("")}` };
}
