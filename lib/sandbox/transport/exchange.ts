import type { User } from "../model/records.ts";
import type { World } from "../model/world.ts";

/** A request, whether it came by `fetch` or over a socket. */
export interface Incoming {
  readonly method: string;
  readonly url: URL;
  readonly authorization: string | null;
  readonly ifNoneMatch?: string | null;
  readonly gitProtocol?: string | null;
  readonly contentEncoding?: string | null;
  readonly body: string | Uint8Array;
  readonly signal?: AbortSignal;
}

/** Answers a request, or rejects as a broken network would. */
export type Handler = (incoming: Incoming) => Promise<Response>;

/** An answer. A string body is sent as text, bytes as they are, and anything else as JSON. */
export interface Reply {
  readonly status: number;
  readonly body?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
}

/** One line of the request log. */
export interface LoggedRequest {
  /** When it arrived, on the Clock. */
  readonly at: number;
  readonly method: string;
  /** As sent, without the query string. */
  readonly path: string;
  readonly query: Readonly<Record<string, string>>;
  /** Null without a valid token. */
  readonly login: string | null;
  /** The GraphQL operation's name. */
  readonly operation?: string;
  /** The parsed JSON body. */
  readonly body?: unknown;
  /** Whether it is a mutation, or REST other than GET and HEAD. Nothing sent to git is. */
  readonly write: boolean;
  /** Whether it asks to create an issue, comment or pull request, or to transfer an issue. */
  readonly content: boolean;
  /** Whether it is a git push, by which leases are swapped. */
  readonly lease: boolean;
  /** What it asks of git, if it is not to the API. These count toward none of the API's limits. */
  readonly git?: "push" | "read";
  /** Set on a push that was rejected because its ref had moved. */
  lost?: true;
  /** When it was answered, dropped or abandoned, on the Clock. Null until then. */
  endedAt: number | null;
  /** 0 until it is answered, and for good if it never is. */
  status: number;
  /** What it cost of the hourly limit: 1 for REST (0 for a 304), and by GitHub's formula for GraphQL. */
  points: number;
  /** How many GraphQL connections it resolved. */
  connections: number;
}

/** What the two APIs serve, and their quirks. */
export interface Server {
  readonly world: World;
  readonly dependencies: boolean;
  readonly timeoutConnections: number;
}

/** An hourly allowance. `resetAt` is in Unix milliseconds. */
export interface Budget {
  readonly limit: number;
  readonly used: number;
  readonly remaining: number;
  readonly resetAt: number;
}

/** An authenticated request's turn to take effect. */
export interface Turn {
  readonly viewer: User;
  readonly request: LoggedRequest;
  /** Asks for a GraphQL reply with one field lost. */
  readonly partial: boolean;
  /** Spends points, and tells what is left. */
  charge(points: number): Budget;
}

/** A request that has been understood but has had no effect yet. */
export interface Call {
  readonly resource: "core" | "graphql" | "git";
  readonly git?: LoggedRequest["git"];
  readonly operation?: string;
  readonly write: boolean;
  /** How many pieces of content it asks to create. */
  readonly creations: number;
  perform(turn: Turn): Reply;
}

/** A refusal in the shape of GitHub's. */
export function refusal(status: number, message: string, errors?: readonly object[]): Reply {
  return {
    status,
    body: { message, errors, documentation_url: "https://docs.github.com/rest", status: String(status) },
  };
}

/** Turns a reply into a Response. */
export function toResponse({ status, body, headers }: Reply): Response {
  if (body === undefined) return new Response(null, { status, headers });
  if (body instanceof Uint8Array) return new Response(new Uint8Array(body), { status, headers });
  const response = new Response(typeof body === "string" ? body : JSON.stringify(body), { status });
  if (typeof body !== "string") response.headers.set("content-type", "application/json; charset=utf-8");
  for (const [name, value] of Object.entries(headers ?? {})) response.headers.set(name, value);
  return response;
}
