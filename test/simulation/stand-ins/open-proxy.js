// Takes the place of lib/adapters/proxy/open.ts: the real Proxy's handler, with no socket, folder or log file.
import { asFetch } from "../../../lib/adapters/proxy/fetch.ts";
import { createHandler } from "../../../lib/adapters/proxy/handler.ts";

export async function openProxy(context, { env, claim, refuseMerges }) {
  await context.platform.viewer(context);
  const handle = createHandler(context, { claim, refuseMerges }, "fleetgate_placeholder");
  return { fetch: asFetch((incoming) => handle({ ...incoming, direct: false })), env, async close() {} };
}
