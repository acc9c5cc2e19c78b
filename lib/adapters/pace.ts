import type { DryRun } from "../shell/context.ts";
import {
  type Announcement,
  announceWrites,
  execPaced,
  type PaceStatus,
  paceStatus,
  stopFleet,
} from "../shell/pace/commands.ts";
import type { CallOptions } from "./call.ts";
import { type Connection, connect } from "./connect.ts";
import { LIMIT_WORDS } from "./github/failures.ts";
import { contextsOf, scrubbing } from "./methods.ts";
import type { FleetOptions } from "./setup.ts";

/** The methods of `fleet.pace`. */
export interface Pace {
  status(options?: CallOptions): Promise<PaceStatus>;
  /** Makes this caller's next `writes` a batch. */
  announce(writes: number, options?: CallOptions & DryRun): Promise<Announcement>;
  /** Runs `work` as one write. Pass `env` to a child process that may call fleetgate. */
  exec<T>(
    work: (turn: { env: Record<string, string> }) => Promise<T>,
    options?: CallOptions & { content?: boolean },
  ): Promise<T>;
  /** Stops the fleet after a rate-limit reply that fleetgate did not see, for `waitMs` if GitHub named it. */
  stop(waitMs?: number, options?: CallOptions): Promise<void>;
  /** Stops the fleet if `output`, which a failed command printed, tells of a rate limit. Says whether it did. */
  stopIfLimited(output: string, options?: CallOptions): Promise<boolean>;
}

/** The {@link Pace} of a connection. */
export function paceMethods(connection: Connection): Pace {
  const contextOf = contextsOf(connection);
  const stop: Pace["stop"] = (waitMs, options) => stopFleet(contextOf(options), waitMs);
  return {
    status: (options) => paceStatus(contextOf(options)),
    announce: (writes, options) => announceWrites(contextOf(options), writes, options),
    async exec(work, options) {
      const proxied = (await connection.outerProxy()) !== undefined;
      return execPaced(contextOf(options), work, { content: options?.content, proxied });
    },
    stop,
    async stopIfLimited(output, options) {
      const limited = LIMIT_WORDS.test(output);
      if (limited) await stop(undefined, options);
      return limited;
    },
  };
}

/** The same as `createFleet(options).pace`, but quicker to load, as agents call it in their inner loops. */
export function createPace(options: FleetOptions = {}): Pace {
  const connection = connect(options);
  return scrubbing(connection.secrets, paceMethods(connection));
}
