import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import type { Context } from "../../shell/context.ts";
import { once } from "../../shell/once.ts";
import { type RetryOptions, retry } from "../../shell/waiting.ts";
import { addToken } from "../host/secrets.ts";

/** An issuer that has worked before is given a few tries, as a Run ends if it has no token. */
const REFRESH_RETRIES: RetryOptions = {
  firstMs: 2000,
  mostMs: 4000,
  tries: 3,
  when: (error) => isFleetgateError(error, "no-token"),
};

/** Where tokens come from. */
export interface Issuer {
  /** Asks for a token, each time afresh. */
  issue(): Promise<string>;
  /** How long after it was issued a token is replaced, without waiting for GitHub to reject it. */
  readonly renewAfterMs?: number;
  /** Names the account that all of its tokens belong to, if they are sure to belong to one. */
  account?(): string;
}

/** The token of a fleet, which may change while it runs. */
export interface TokenSource {
  /** The token to send now. The issuer is first asked when this is first called. */
  current(): Promise<string>;
  /** A token in the place of `stale`, which GitHub rejected, or nothing if there is no other. Callers share one asking. */
  refresh(stale: string): Promise<string | undefined>;
}

/** A {@link TokenSource} that remembers each token that it has had, as one that was replaced may still be valid. */
export interface FleetTokens extends TokenSource {
  readonly issued: ReadonlySet<string>;
}

/** Creates the {@link FleetTokens}. `approve` may throw, to refuse a token that would replace another. */
export function createTokenSource(
  { clock, random, secrets, emit }: Pick<Context, "clock" | "random" | "secrets" | "emit">,
  issuer: Issuer,
  approve: (token: string) => Promise<void> = async () => {},
): FleetTokens {
  const issued = new Set<string>();
  let held: string | undefined;
  let renewAt = Number.POSITIVE_INFINITY;
  let replacing: Promise<string> | undefined;

  async function take(): Promise<string> {
    const askedAt = clock.now();
    const token = await issuer.issue();
    addToken(secrets, token);
    issued.add(token);
    if (held !== undefined && token !== held) await approve(token);
    held = token;
    renewAt = askedAt + (issuer.renewAfterMs ?? Number.POSITIVE_INFINITY);
    return token;
  }
  const first = once(take);

  async function takeAgain(): Promise<string> {
    try {
      // Every call shares the asking, so none of them may abort it.
      return await retry({ clock, random, emit, signal: undefined }, REFRESH_RETRIES, take);
    } catch (error) {
      if (!isFleetgateError(error, "no-token")) throw error;
      const message = `GitHub rejected the token, and no other could be had. ${error.message}`;
      throw new FleetgateError("bad-token", message, error.fix, {}, { cause: error });
    }
  }

  function replace(): Promise<string> {
    replacing ??= takeAgain().finally(() => {
      replacing = undefined;
    });
    return replacing;
  }

  return {
    issued,
    async current() {
      const token = held ?? (await first());
      // If that fails, the old one may have some minutes left.
      return clock.now() >= renewAt ? replace().catch(() => token) : token;
    },
    async refresh(stale) {
      const token = held === stale ? await replace() : held;
      return token === stale ? undefined : token;
    },
  };
}
