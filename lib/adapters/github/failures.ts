import { FleetgateError } from "../../core/errors.ts";
import { clip } from "../../core/words.ts";

/** One entry of a GraphQL reply's `errors`. */
export interface GraphqlError {
  readonly type?: string;
  /** What a REST 422 has in place of `type`. */
  readonly code?: string;
  readonly message: string;
  readonly path?: readonly (string | number)[];
}

/** What GitHub answered. */
export interface Reply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | number | undefined>>;
  readonly data: unknown;
  /** What was asked for. */
  readonly url?: string;
}

/** A rate-limit reply. `waitMs` is absent when GitHub names no time. */
export interface RateLimit {
  readonly waitMs: number | undefined;
}

/** How GitHub words a rate limit. Whole phrases, as a refusal may quote a label or check named "rate limit". */
export const LIMIT_WORDS =
  /rate limit (?:already )?exceeded|secondary rate limit|submitted too quickly|abuse detection|temporarily blocked/i;
const TIMEOUT_WORDS = /\btimeout\b|\brequest in time\b/i;
const LOCKED_WORDS = /\b(?:issue|pull request|conversation) (?:is|has been) locked\b/i;
const UNKNOWN_FIELD = /Field '(\w+)' doesn't exist on type/;
const DEPENDENCY_FIELD = /^(?:blockedBy|issueDependencies|subIssues|parent)/;
/** Untyped like a fault of the server, but raised before anything is executed. */
const INVALID_VARIABLE = /^Variable \$\w+ of type \S+ was provided invalid value/;

/** The rules by which an organization refuses a token, whatever its permissions. */
const ORGANIZATION_RULES = [
  {
    words: /SAML (?:enforcement|SSO)/i,
    refusedBy: "saml",
    cause: "The organization requires SAML single sign-on, and the token is not authorized for it",
    fix: 'Authorize it under "Configure SSO" in the token\'s settings, or run "gh auth refresh" if it came from gh.',
  },
  {
    words: /has an IP allow list enabled/i,
    refusedBy: "ip-allow-list",
    cause: "The organization does not allow this machine's IP address",
    fix: "Run from an address on its IP allow list, or ask an owner to add this one.",
  },
  {
    words: /OAuth App access restrictions|forbids access via a/i,
    refusedBy: "token-policy",
    cause: "The organization does not accept this kind of token",
    fix: "Use a kind that it accepts, or ask an owner to allow this one.",
  },
] as const;

/** The `errors` of a reply: GraphQL's, or those of a REST 422. */
export function errorsOf({ data }: Reply): GraphqlError[] {
  const errors = (data as { errors?: unknown } | null | undefined)?.errors;
  return Array.isArray(errors)
    ? errors.map((error) => (typeof error === "string" ? { message: error } : error))
    : [];
}

/** All that GitHub said about a failure, on one line. */
function complaintOf(reply: Reply, errors: readonly GraphqlError[] = errorsOf(reply)): string {
  const { message } = (reply.data ?? {}) as { message?: string };
  const parts = [message, ...errors.map((error) => error.message ?? JSON.stringify(error))];
  return clip([...new Set(parts.filter(Boolean))].join(": "), 500) || `HTTP ${reply.status}`;
}

/** Recognises each way GitHub says "slow down", several of which arrive as a 200 or a 422. */
export function rateLimitOf(reply: Reply): RateLimit | undefined {
  const { status, headers } = reply;
  const errors = errorsOf(reply);
  if (status < 400 && errors.length === 0) return undefined;
  const retryAfter = Number(headers["retry-after"]);
  const namesWait = Number.isFinite(retryAfter) && retryAfter >= 0;
  const spent = String(headers["x-ratelimit-remaining"]) === "0";
  const limited =
    status === 429 ||
    (status === 403 && (spent || namesWait)) ||
    errors.some(({ type, code }) => type?.startsWith("RATE_LIMIT") || code === "abuse") ||
    LIMIT_WORDS.test(complaintOf(reply));
  if (!limited) return undefined;
  if (namesWait) return { waitMs: Math.max(retryAfter, 1) * 1000 };
  // Both times are GitHub's, so a worker's own clock cannot shorten the wait.
  const untilReset = Number(headers["x-ratelimit-reset"]) * 1000 - Date.parse(String(headers.date));
  return { waitMs: spent && untilReset > 0 ? untilReset : undefined };
}

/** Whether GitHub gave up on a query that took it too long. */
export const timedOut = (reply: Reply): boolean =>
  reply.status === 504 || TIMEOUT_WORDS.test(complaintOf(reply));

/** The error for a rate-limit reply: the request did nothing, and may be sent again after the stop. */
export function rateLimited(reply: Reply): FleetgateError {
  return new FleetgateError(
    "rate-limited",
    `GitHub's rate limit was reached: ${complaintOf(reply)}`,
    'The fleet is stopped; "fleetgate pace status" says until when.',
  );
}

/** The error for a request that may or may not have reached GitHub. */
export function outage(why: string, options?: ErrorOptions): FleetgateError {
  return new FleetgateError(
    "github-failed",
    `GitHub failed: ${why}`,
    "Try again. If it lasts, check the network, the proxy and GitHub's status page.",
    {},
    options,
  );
}

/** The error for a refusal by one of the {@link ORGANIZATION_RULES}. */
function organizationRefusal({ headers }: Reply, complaint: string): FleetgateError | undefined {
  const signOnUrl = /^required; url=(https:\S+)/.exec(String(headers["x-github-sso"]))?.[1];
  const rule = ORGANIZATION_RULES.find(({ words, refusedBy }) =>
    signOnUrl ? refusedBy === "saml" : words.test(complaint),
  );
  if (!rule) return undefined;
  const fix = signOnUrl ? `Authorize it at ${signOnUrl}` : rule.fix;
  return new FleetgateError("no-permission", `${rule.cause}: ${complaint}`, fix, {
    refusedBy: rule.refusedBy,
  });
}

/** Whether something before GitHub turned GraphQL away. GitHub's own endpoint exists, and explains a 403 in JSON. */
function blocksGraphql(reply: Reply): boolean {
  const { status, data, url } = reply;
  if (![403, 404, 405].includes(status) || errorsOf(reply).length > 0) return false;
  const message = (data as { message?: string } | null | undefined)?.message;
  if (status === 403 && /\bGraphQL (?:\w+ )?is (?:not|blocked|disabled)/i.test(String(message ?? data)))
    return true;
  return Boolean(url?.endsWith("/graphql")) && (status !== 403 || !message);
}

/** Whether granting the token more would not help, so that no caller advises it. */
export const isBeyondPermissions = (error: FleetgateError): boolean => "refusedBy" in error.details;

/** The error for a reply that is not a success. Only `github-failed` is worth another try. */
export function failureOf(reply: Reply, errors: readonly GraphqlError[] = errorsOf(reply)): FleetgateError {
  const { status } = reply;
  const complaint = complaintOf(reply, errors);
  const typed = (...types: string[]) => errors.some(({ type }) => types.includes(type ?? ""));
  const missingField = UNKNOWN_FIELD.exec(complaint)?.[1];
  const missingRepo = /resolve to a Repository with the name '([^']+)'/.exec(complaint)?.[1];

  if (status === 401) {
    return new FleetgateError(
      "bad-token",
      `GitHub rejected the token: ${complaint}`,
      'It may have expired. Set GH_TOKEN (GH_ENTERPRISE_TOKEN for Enterprise Server) to a valid one, or run "gh auth login".',
    );
  }
  if (blocksGraphql(reply)) {
    return new FleetgateError(
      status === 403 ? "no-permission" : "github-refused",
      `GitHub's GraphQL API is blocked on this host, by a proxy or sandbox: ${complaint}`,
      "fleetgate needs GraphQL, and no permission of the token helps. Allow POST to /graphql, or run it on another host. If GH_HOST or GITHUB_API_URL is set, check that it names GitHub.",
      { refusedBy: "proxy" },
    );
  }
  const forbidden = status === 403 || typed("FORBIDDEN", "INSUFFICIENT_SCOPES");
  if (LOCKED_WORDS.test(complaint)) {
    return new FleetgateError(
      forbidden ? "no-permission" : "github-refused",
      `The conversation is locked: ${complaint}`,
      "Ask a maintainer to unlock it.",
      { refusedBy: "locked-conversation" },
    );
  }
  const byOrganization = forbidden && organizationRefusal(reply, complaint);
  if (byOrganization) return byOrganization;
  if (missingRepo) {
    return new FleetgateError(
      "no-repository",
      `The repository ${missingRepo} does not exist, or the token cannot see it`,
      "Check the name, and that the token was granted this repository.",
    );
  }
  if (missingField) {
    const lack = DEPENDENCY_FIELD.test(missingField) ? "has no issue dependencies" : "is too old";
    return new FleetgateError(
      "unsupported-server",
      `This server ${lack} (it lacks the field "${missingField}")`,
      "Use github.com, or GitHub Enterprise Server 3.19 or later.",
    );
  }
  if (forbidden) {
    const accepted = reply.headers["x-accepted-github-permissions"];
    return new FleetgateError(
      "no-permission",
      `The token lacks a permission: ${complaint}`,
      accepted
        ? `GitHub asks for ${accepted} here. Grant that on the repository.`
        : "Grant it Issues, Pull requests and Contents on the repository: read to look, write to act.",
    );
  }
  const refused = typed("NOT_FOUND", "UNPROCESSABLE") || INVALID_VARIABLE.test(complaint);
  if (status >= 500 || (status < 400 && !refused)) return outage(complaint);
  return new FleetgateError(
    "github-refused",
    `GitHub refused: ${complaint}`,
    "Correct what it names, and try again.",
    {
      status: typed("NOT_FOUND") ? 404 : status,
    },
  );
}
