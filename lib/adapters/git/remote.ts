// A client of git's smart HTTP. Each read or push is one POST: what a server can do is assumed, not asked first.
import { Buffer } from "node:buffer";
import { getStreamAsArrayBuffer } from "get-stream";
import { messageOf } from "../../core/errors.ts";
import { gitRootOf } from "../../core/hosts.ts";
import { MASK } from "../../core/secrets.ts";
import { clip } from "../../core/words.ts";
import type { Clock } from "../../shell/ports/clock.ts";
import type { Secrets } from "../../shell/secrets.ts";
import { failureOf, outage, type Reply, rateLimitOf } from "../github/failures.ts";
import { CONNECTION_HEADERS, withTimeout } from "../github/http.ts";
import { createServerTime } from "../github/server-time.ts";
import type { TokenSource } from "../tokens/source.ts";
import {
  BAND,
  DELIMITER,
  FLUSH,
  type GitObject,
  lineOf,
  NO_OBJECT,
  type Objects,
  packet,
  readBand,
  readPack,
  readPackets,
  writePack,
} from "./wire.ts";

const UNAUTHORIZED = 401;
const REQUEST_TIMEOUT = 408;
const LONGEST_COMPLAINT = 500;
/** The name that goes with a token, which GitHub demands of an App's. */
export const GIT_USER = "x-access-token";
/** How credentials that begin with that name look in base64, should a server echo them. */
const CREDENTIALS = new RegExp(`${Buffer.from(`${GIT_USER}:`).toString("base64")}[\\w+/=]*`, "g");
/** How git's versions word an old id that is out of date, or a ref that a rival has locked. */
const STALE =
  /cannot lock ref|failed to (?:update ref|lock)|incorrect old value|reference (?:already exists|does not exist)/i;
/** How a server words a push that it will never take. Any other reason is a fault, which may pass. */
const DECLINED = /declined|den(?:y|ied)|refus|not (?:allowed|permitted)|forbidden|protected|hidden ref/i;

type Service = "git-upload-pack" | "git-receive-pack";

/** Thrown when the server, or something before it, turns a request down. A declined push has the status 200. */
export class GitRefusal extends Error {
  readonly reply: Reply;

  constructor(message: string, { status, headers }: Pick<Reply, "status" | "headers">) {
    super(message);
    this.reply = { status, headers, data: { message } };
  }
}

/** One repository. Its calls throw a {@link GitRefusal}, `bad-token`, or `github-failed` for what may pass. */
export interface Remote {
  /** The server's time. */
  now(): number;
  /** The id that a ref points at, if it exists. */
  resolve(ref: string): Promise<string | undefined>;
  /** A commit, and all that it reaches. */
  fetch(id: string): Promise<Objects>;
  /** Points `ref` at `to` if it is at `from`, and tells whether it was. After `github-failed`, it may have moved. */
  push(ref: string, from: string | undefined, to: string, objects: readonly GitObject[]): Promise<boolean>;
  /** Asks what git asks before a push, which is refused unless the token may push. It changes nothing. */
  askToPush(): Promise<void>;
}

/** What a {@link Remote} is made from. */
export interface RemoteOptions {
  readonly url: string;
  readonly fetch: typeof globalThis.fetch;
  readonly clock: Clock;
  readonly tokens: TokenSource;
  readonly secrets: Secrets;
  /** The most that a reply may hold, and inflate to. */
  readonly maxBytes: number;
}

/** Where the GitHub whose API is at `apiUrl` serves a repository to git. */
export const gitUrlOf = (apiUrl: string, repo: string): string => `${gitRootOf(apiUrl)}/${repo}.git`;

/** The `Authorization` header in which git sends a token. */
export function basicAuthorization(token: string): string {
  return `Basic ${Buffer.from(`${GIT_USER}:${token}`).toString("base64")}`;
}

/** Creates a {@link Remote}. It spends none of the API's limits, and so does not wait for them. */
export function createRemote({ url, fetch, clock, tokens, secrets, maxBytes }: RemoteOptions): Remote {
  const { host, origin } = new URL(url);
  const time = createServerTime(clock);
  const complaintOf = (text: string) =>
    clip(secrets.scrub(text).replace(CREDENTIALS, MASK).replace(/\s+/g, " ").trim(), LONGEST_COMPLAINT);
  let quietUntil = Number.NEGATIVE_INFINITY;

  async function send(service: Service, target: string, body: Buffer | undefined, token: string) {
    const headers = {
      authorization: basicAuthorization(token),
      ...(body && {
        accept: `application/x-${service}-result`,
        "content-type": `application/x-${service}-request`,
      }),
      "user-agent": "git/fleetgate",
      ...(service === "git-upload-pack" && { "git-protocol": "version=2" }),
      ...CONNECTION_HEADERS,
    };
    const sentAt = clock.now();
    try {
      return await withTimeout(undefined, async (signal) => {
        const response = await fetch(target, {
          method: body ? "POST" : "GET",
          headers,
          body: body && new Uint8Array(body),
          redirect: "manual",
          signal,
        });
        time.observe(response.headers.get("date"), sentAt);
        const bytes = response.body && (await getStreamAsArrayBuffer(response.body, { maxBuffer: maxBytes }));
        return {
          status: response.status,
          headers: Object.fromEntries(response.headers),
          bytes: Buffer.from(bytes ?? new ArrayBuffer(0)),
        };
      });
    } catch (error) {
      throw outage(`no whole reply from ${host} (${complaintOf(messageOf(error))})`, { cause: error });
    }
  }

  async function sendAuthorized(service: Service, target: string, body: Buffer | undefined) {
    const token = await tokens.current();
    const reply = await send(service, target, body, token);
    const fresh = reply.status === UNAUTHORIZED && (await tokens.refresh(token));
    return fresh ? send(service, target, body, fresh) : reply;
  }

  /** Without `parts`, it asks for the service's advertisement. */
  async function ask<T>(
    service: Service,
    parts: Buffer[] | undefined,
    parse: (packets: Buffer[]) => T,
  ): Promise<T> {
    if (clock.now() < quietUntil) throw outage(`${host} has asked for a pause in git requests`);
    const body = parts && Buffer.concat(parts);
    const target = body ? `${url}/${service}` : `${url}/info/refs?service=${service}`;
    let reply = await sendAuthorized(service, target, body);
    // A renamed repository is followed, but the token never goes to another origin.
    const { location } = reply.headers;
    const moved = reply.status >= 300 && reply.status < 400 && location && URL.parse(location, target);
    if (moved && moved.origin === origin) reply = await sendAuthorized(service, moved.href, body);

    const { status, headers, bytes } = reply;
    if (status === 200) {
      try {
        return parse(readPackets(bytes).packets);
      } catch (error) {
        if (error instanceof GitRefusal) throw error;
        throw outage(`${service} at ${host}: ${complaintOf(messageOf(error))}`, { cause: error });
      }
    }
    const refusal = new GitRefusal(complaintOf(bytes.toString()) || `HTTP ${status}`, { status, headers });
    const limit = rateLimitOf(refusal.reply);
    if (limit?.waitMs) quietUntil = clock.now() + limit.waitMs;
    if (limit || status >= 500 || status === REQUEST_TIMEOUT) throw outage(refusal.message);
    throw status === UNAUTHORIZED ? failureOf(refusal.reply) : refusal;
  }

  const command = (name: string, ...args: string[]) => [
    packet(`command=${name}\n`),
    DELIMITER,
    ...args.map((arg) => packet(`${arg}\n`)),
    FLUSH,
  ];

  return {
    now: time.now,
    askToPush: () => ask("git-receive-pack", undefined, () => {}),
    resolve: (ref) =>
      ask("git-upload-pack", command("ls-refs", `ref-prefix ${ref}`), (packets) => {
        const listed = packets.map((payload) => lineOf(payload).split(" "));
        // Any other answer, taken for "no such ref", would read as an empty record.
        if (!listed.every(([id = ""]) => /^[\da-f]{40}$/.test(id)))
          throw new Error("that is no list of refs");
        return listed.find(([, name]) => name === ref)?.[0];
      }),
    fetch: (id) =>
      ask(
        "git-upload-pack",
        command("fetch", "no-progress", "ofs-delta", `want ${id}`, "done"),
        (packets) => {
          const objects = readPack(dataOf(packets), maxBytes);
          if (!objects.has(id)) throw new Error(`the pack lacks ${id}`);
          return objects;
        },
      ),
    push(ref, from, to, objects) {
      const update = packet(`${from ?? NO_OBJECT} ${to} ${ref}\0 report-status side-band-64k`);
      return ask("git-receive-pack", [update, FLUSH, writePack(objects)], (packets) => {
        const report = readPackets(dataOf(packets)).packets.map(lineOf);
        if (report.includes(`ok ${ref}`)) return true;
        const rejected = `ng ${ref} `;
        const reason =
          report.find((line) => line.startsWith(rejected))?.slice(rejected.length) ?? "no report";
        if (STALE.test(reason)) return false;
        const complaint = `${reason} ${readBand(packets, BAND.progress)}`;
        if (DECLINED.test(reason)) throw new GitRefusal(complaintOf(complaint), { status: 200, headers: {} });
        throw new Error(complaint);
      });
    },
  };
}

function dataOf(packets: readonly Buffer[]): Buffer {
  const fatal = readBand(packets, BAND.error);
  if (fatal.length > 0) throw new Error(fatal.toString());
  return readBand(packets, BAND.data);
}
