import { isFleetgateError } from "../core/errors.ts";
import type { Call, Services } from "../shell/context.ts";
import type { FleetEvent } from "../shell/events.ts";
import { once } from "../shell/once.ts";
import type { Host } from "./host/environment.ts";
import { findRepo } from "./host/remotes.ts";

/** What every method of a fleet takes, and the fleet itself for all of its calls. */
export interface CallOptions {
  /** `OWNER/REPO`. Default: the fleet's, else `GH_REPO`, `GITHUB_REPOSITORY`, then the git remote. */
  readonly repo?: string;
  /** Aborts every wait and read. A call is aborted by its own signal and by the fleet's. */
  readonly signal?: AbortSignal;
  /** Hears of waits and progress. A call's events go to its own listener and to the fleet's. */
  readonly onEvent?: (event: FleetEvent) => void;
}

/** An option of the methods that can work on several repositories at once. */
export interface ReposOption {
  /** In place of `repo`. One that fails is listed under `failed`, and stops no other. */
  readonly repos?: readonly string[];
}

/** The repository, if one can be found. */
export function knownRepo({ repo }: Pick<Call, "repo">): string | undefined {
  try {
    return repo();
  } catch (error) {
    if (!isFleetgateError(error, "no-repository", "invalid-input")) throw error;
    return undefined;
  }
}

/** Returns the function that makes a {@link Call} of a method's options and the `fleet`'s. */
export function createCalls(
  { clock, config, secrets }: Pick<Services, "clock" | "config" | "secrets">,
  host: Host,
  fleet: CallOptions,
): (own?: CallOptions) => Call {
  const fleetsRepo = once(() => findRepo(host, fleet.repo));
  return (own = {}) => {
    const repo = own.repo === undefined ? fleetsRepo : once(() => findRepo(host, own.repo));
    const repoOfEvents = once(() => knownRepo({ repo }));
    const signals = [fleet.signal, own.signal].filter((signal) => signal !== undefined);
    const listeners = new Set([fleet.onEvent, own.onEvent].filter((listener) => listener !== undefined));
    return {
      repo,
      // Always a new one, as waits lift the limit on its listeners.
      signal: signals.length > 0 ? AbortSignal.any(signals) : undefined,
      emit(body) {
        if (listeners.size === 0) return;
        const repo = body.repo ?? repoOfEvents();
        const event = secrets.scrub({ at: clock.now(), ...body, ...(repo && { repo }) });
        for (const listener of listeners) listener(event);
      },
      maxWait: config.pace.maxWait,
    };
  };
}
