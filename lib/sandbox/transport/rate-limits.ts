import { type Reply, refusal } from "./exchange.ts";

/** One way in which GitHub says "slow down". */
export interface RateLimitSpelling {
  readonly api: "rest" | "graphql";
  /** Whether the reply tells how long to wait. If not, `reply` ignores its arguments. */
  readonly namesTime: boolean;
  reply(nowMs: number, waitSeconds: number): Reply;
}

type Name =
  | "restPrimary403"
  | "restPrimary429"
  | "restSecondaryRetryAfter"
  | "restSecondary"
  | "restRetryAfterOnly"
  | "restBare429"
  | "restTooQuickly"
  | "restTemporarilyBlocked"
  | "restAbuseCode"
  | "graphqlRateLimited"
  | "graphqlRateLimit"
  | "graphqlSecondary200"
  | "graphqlSecondary403"
  | "graphqlTooQuickly";

type Timing = (nowMs: number, waitSeconds: number) => Record<string, string>;

const PRIMARY = "API rate limit exceeded for user ID 1.";
const SECONDARY = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.";
const TOO_QUICKLY = "was submitted too quickly";

const retryAfter: Timing = (_nowMs, waitSeconds) => ({ "retry-after": String(waitSeconds) });
const exhausted: Timing = (nowMs, waitSeconds) => ({
  "x-ratelimit-remaining": "0",
  "x-ratelimit-used": "5000",
  "x-ratelimit-reset": String(Math.ceil(nowMs / 1000 + waitSeconds)),
});

/**
 * Every known spelling of a rate-limit reply.
 *
 * @example
 * github.inject({ fault: RATE_LIMITS.restPrimary403.reply(clock.now(), 90) });
 */
export const RATE_LIMITS: Readonly<Record<Name, RateLimitSpelling>> = {
  restPrimary403: spelling("rest", refusal(403, PRIMARY), exhausted),
  restPrimary429: spelling("rest", refusal(429, PRIMARY), exhausted),
  restSecondaryRetryAfter: spelling("rest", refusal(403, SECONDARY), retryAfter),
  restSecondary: spelling("rest", refusal(403, SECONDARY)),
  restRetryAfterOnly: spelling("rest", refusal(403, "Forbidden"), retryAfter),
  restBare429: spelling("rest", { status: 429 }),
  restTooQuickly: spelling(
    "rest",
    refusal(422, "Validation Failed", [{ resource: "Issue", code: "custom", message: TOO_QUICKLY }]),
  ),
  restTemporarilyBlocked: spelling(
    "rest",
    refusal(403, "You have been temporarily blocked from content creation."),
  ),
  restAbuseCode: spelling(
    "rest",
    refusal(422, "Validation Failed", [{ resource: "IssueComment", code: "abuse", field: "base" }]),
  ),
  graphqlRateLimited: spelling("graphql", inA200({ type: "RATE_LIMITED", message: PRIMARY }), exhausted),
  graphqlRateLimit: spelling(
    "graphql",
    inA200({ type: "RATE_LIMIT", message: "API rate limit already exceeded for user ID 1." }),
    exhausted,
  ),
  graphqlSecondary200: spelling("graphql", inA200({ message: SECONDARY })),
  graphqlSecondary403: spelling("graphql", refusal(403, SECONDARY), retryAfter),
  graphqlTooQuickly: spelling("graphql", inA200({ type: "UNPROCESSABLE", message: TOO_QUICKLY })),
};

function spelling(api: RateLimitSpelling["api"], reply: Reply, timing?: Timing): RateLimitSpelling {
  return {
    api,
    namesTime: timing !== undefined,
    reply: (nowMs, waitSeconds) => ({ ...reply, headers: timing?.(nowMs, waitSeconds) }),
  };
}

function inA200(error: object): Reply {
  return { status: 200, body: { errors: [error] } };
}
