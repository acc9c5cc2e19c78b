import type { Explanation } from "../core/tickets/explanation.ts";
import type { Frontier } from "../core/tickets/frontier.ts";
import { explain } from "../shell/tickets/explain.ts";
import { frontier } from "../shell/tickets/frontier.ts";
import { type CheckReport, checkPaths } from "./check.ts";
import { connect, type FleetOptions } from "./connect.ts";

/** One worker's door to the fleet. Each method returns what its command prints with `--json`. */
export interface Fleet {
  /** The Tickets that can be taken now, and why not the others: of every Candidate, or only of `numbers`. */
  frontier(numbers?: readonly number[]): Promise<Frontier>;
  /** Why one issue can or cannot be taken, down its chain of blockers. */
  explain(number: number): Promise<Explanation>;
  /** Reads Ticket files as the Guards would. It needs no token. */
  check(paths: readonly string[]): Promise<CheckReport>;
}

/**
 * Creates a {@link Fleet}. It never prints or exits; failures are thrown as `FleetgateError`.
 *
 * @example
 * const fleet = createFleet({ repo: "acme/shop" });
 * const { frontier, skipped } = await fleet.frontier();
 */
export function createFleet(options: FleetOptions = {}): Fleet {
  const context = connect(options);
  return {
    frontier: (numbers) => frontier(context, numbers),
    explain: (number) => explain(context, number),
    check: async (paths) => checkPaths(context, paths),
  };
}
