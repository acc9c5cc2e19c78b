import { Buffer } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { readPackets } from "../../adapters/git/wire.ts";
import { messageOf } from "../../core/errors.ts";
import { canPush, visibleRepo } from "../model/access.ts";
import { fullLogin } from "../model/world.ts";
import type { Call, Incoming, Reply, Server, Turn } from "../transport/exchange.ts";
import { advertiseRefs, receivePack } from "./receive-pack.ts";
import { CAPABILITIES, uploadPack } from "./upload-pack.ts";

const ROUTE = /^\/([^/]+\/[^/]+)\.git\/(info\/refs|git-upload-pack|git-receive-pack)$/;

/** A refusal as git's server words it, in plain text. */
export function gitRefusal(status: number, message: string): Reply {
  const headers = status === 401 ? { "www-authenticate": 'Basic realm="GitHub"' } : undefined;
  return { status, body: `${message}\n`, headers };
}

/** Understands a request of git's smart HTTP, if it is one. */
export function gitCall({ world }: Server, incoming: Incoming): Call | undefined {
  const { method, url, gitProtocol, contentEncoding } = incoming;
  const [, name, endpoint] = ROUTE.exec(url.pathname) ?? [];
  if (!name) return undefined;
  const advertises = endpoint === "info/refs";
  const service = advertises ? url.searchParams.get("service") : endpoint;
  const receives = service === "git-receive-pack";
  const git = receives && !advertises ? "push" : "read";

  function perform({ viewer, request }: Turn): Reply {
    const repo = visibleRepo({ world, viewer }, name as string);
    if (!repo) return gitRefusal(404, "Repository not found.");
    if (method !== (advertises ? "GET" : "POST")) return gitRefusal(405, "Method not allowed.");
    if (receives && !canPush(viewer, repo))
      return gitRefusal(403, `Permission to ${repo.nameWithOwner}.git denied to ${fullLogin(viewer)}.`);
    if (!receives && !gitProtocol?.includes("version=2"))
      return gitRefusal(400, "The sandbox is read with version 2 of git's protocol.");
    const headers = { "content-type": `application/x-${service}-${advertises ? "advertisement" : "result"}` };
    if (advertises) return { status: 200, headers, body: receives ? advertiseRefs(repo) : CAPABILITIES };
    try {
      const bytes = Buffer.from(incoming.body);
      const { packets, rest } = readPackets(contentEncoding === "gzip" ? gunzipSync(bytes) : bytes);
      if (!receives) return { status: 200, headers, body: uploadPack(world, repo, packets) };
      const { body, lost } = receivePack(world, repo, packets, rest);
      if (lost) request.lost = true;
      return { status: 200, headers, body };
    } catch (error) {
      return gitRefusal(400, messageOf(error));
    }
  }

  return { resource: "git", git, write: false, creations: 0, perform };
}
