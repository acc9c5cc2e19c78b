import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { once } from "../../shell/once.ts";
import type { Clock } from "../../shell/ports/clock.ts";
import type { Secrets } from "../../shell/secrets.ts";
import { addToken } from "../host/secrets.ts";

/** An issuer that has worked before is given this many tries, as a Run ends if it has no token. */
const REFRESH_TRIES = 3;
const REFRESH_PAUSE_MS = 2000;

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

/** Creates a {@link TokenSource}. `approve` may throw, to refuse a token that would replace another. */
export function createTokenSource(
  { clock, secrets }: { readonly clock: Clock; readonly secrets: Secrets },
  issuer: Issuer,
  approve: (token: string) => Promise<void> = async () => {},
): TokenSource {
  let held: string | undefined;
  let renewAt = Number.POSITIVE_INFINITY;
  let replacing: Promise<string> | undefined;

  async function take(): Promise<string> {
    const askedAt = clock.now();
    const token = await issuer.issue();
    addToken(secrets, token);
    if (held !== undefined && token !== held) await approve(token);
    held = token;
    renewAt = askedAt + (issuer.renewAfterMs ?? Number.POSITIVE_INFINITY);
    return token;
  }
  const first = once(take);

  async function takeAgain(): Promise<string> {
    for (let tries = 1; ; tries++) {
      try {
        return await take();
      } catch (error) {
        if (!isFleetgateError(error, "no-token")) throw error;
        if (tries === REFRESH_TRIES) {
          const message = `GitHub rejected the token, and no other could be had. ${error.message}`;
          throw new FleetgateError("bad-token", message, error.fix);
        }
        await clock.sleep(REFRESH_PAUSE_MS);
      }
    }
  }

  function replace(): Promise<string> {
    replacing ??= takeAgain().finally(() => {
      replacing = undefined;
    });
    return replacing;
  }

  return {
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
