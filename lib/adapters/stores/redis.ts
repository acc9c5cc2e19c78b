import timers from "node:timers";
import { setTimeout } from "node:timers/promises";
import pTimeout from "p-timeout";
import { FleetgateError, messageOf } from "../../core/errors.ts";
import type { Store } from "../../shell/ports/store.ts";

const TIMEOUT_MS = 5000;
/** Nobody closes a fleet, so a process that makes many would otherwise keep a connection for each. */
const IDLE_MS = 2 * TIMEOUT_MS;
/** Long enough for a server that was there to restart. */
const RECONNECT = { tries: 80, pauseMs: 250 };

const READ =
  "local t = redis.call('TIME') return {t[1] * 1000 + math.floor(t[2] / 1000), redis.call('GET', KEYS[1])}";
const SWAP = `if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[2])
if ARGV[3] ~= '' then redis.call('PEXPIRE', KEYS[1], ARGV[3]) end
return 1`;

/** The server that `url` names, with no credentials, and the password of its query string, which the client would ignore. */
function readAddress(url: string): { server: string; password: string | undefined } {
  try {
    const { protocol, username, password, host, pathname, search, hash } = new URL(url);
    // The client decodes these, and its complaint would not say what is wrong.
    decodeURIComponent(username + password);
    const inQuery = /[?&]password=([^&]*)/.exec(search)?.[1];
    // A password with a bare "/", "?" or "#" spills out of its place, and part of it would pass for the server.
    const spilt = hash !== "" || !/^(?:\/\d*)?$/.test(pathname) || /^[^=]*@/.test(search);
    if (host && !spilt) {
      return { server: `${protocol}//${host}${pathname}`, password: inQuery && decodeURIComponent(inQuery) };
    }
  } catch {
    // Reported below, as the parser's own error holds the whole URL.
  }
  throw new FleetgateError(
    "invalid-config",
    'The Redis URL in "store" or FLEETGATE_STORE cannot be read',
    'Write it as redis://:PASSWORD@HOST:PORT/DB. In the password, write "/" as %2F, "?" as %3F, "#" as %23 and "%" as %25.',
  );
}

/** A Store that can also describe its server. */
export interface RedisStore extends Store {
  /** The reply to `INFO`. */
  info(): Promise<string>;
}

/** A Store for a whole fleet. A value is its own version, which stays true if the server loses its data. */
export function createRedisStore(url: string): RedisStore {
  const { server, password } = readAddress(url);
  let connection: ReturnType<typeof connect> | undefined;
  let reached = false;
  let idle: NodeJS.Timeout | undefined;

  async function connect() {
    const { createClient } = await import("./redis-client.ts");
    const client = createClient({
      url,
      password,
      RESP: 2,
      socket: { reconnectStrategy: false, connectTimeout: TIMEOUT_MS },
    });
    // Failures reach the commands that they break.
    client.on("error", () => {});
    // An idle connection must not keep the process alive; each command's timeout does while it runs.
    client.unref();
    return { client, ready: client.connect() };
  }

  async function send<Reply>(...command: string[]): Promise<Reply> {
    connection ??= connect();
    const used = connection;
    const { client, ready } = await used;
    function disconnect(): void {
      if (connection === used) connection = undefined;
      if (client.isOpen) client.destroy();
    }
    timers.clearTimeout(idle);
    idle = timers.setTimeout(disconnect, IDLE_MS).unref();
    try {
      const sent = ready.then(() => client.sendCommand(command));
      const reply = await pTimeout(sent, { milliseconds: TIMEOUT_MS });
      reached = true;
      return reply as Reply;
    } catch (error) {
      disconnect();
      throw error;
    }
  }

  const evaluate = <Reply>(script: string, key: string, ...args: string[]) =>
    send<Reply>("EVAL", script, "1", `fleetgate:${key}`, ...args);

  const unavailable = (error: unknown) =>
    new FleetgateError(
      "store-unavailable",
      `Redis at ${server} cannot be used: ${messageOf(error) || "no connection"}`,
      'Check the server and the URL. Or set "store" to "github" (no server) or "file" (one host), for every worker.',
      { passing: reached },
      { cause: error },
    );

  return {
    reach: "fleet",
    backoffMs: 0,
    lagMs: 0,
    locate: (key) => `fleetgate:${key} on ${server}`,
    info: () => send<string>("INFO").catch((error) => Promise.reject(unavailable(error))),

    async read(key) {
      for (let tries = 1; ; tries++) {
        try {
          const [now, value] = await evaluate<[number, string | null]>(READ, key);
          return { value: value ?? undefined, version: value ?? undefined, now };
        } catch (error) {
          const hung = error instanceof Error && error.name === "TimeoutError";
          if (!reached || tries === RECONNECT.tries || (hung && tries > 1)) throw unavailable(error);
          await setTimeout(RECONNECT.pauseMs);
        }
      }
    },

    async swap(key, version, value, keepMs) {
      try {
        return (await evaluate(SWAP, key, version ?? "", value, String(keepMs ?? ""))) === 1
          ? value
          : undefined;
      } catch (error) {
        // The server's own refusal (out of memory, read-only) will not pass. A lost reply is for the next read.
        if (/^[A-Z]{3,} /.test(messageOf(error))) throw unavailable(error);
        return undefined;
      }
    },
  };
}
