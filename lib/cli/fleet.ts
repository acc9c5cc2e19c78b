import { createFleet, type Fleet } from "../adapters/fleet.ts";
import type { CommandCall } from "./call.ts";

/**
 * The fleet of a command that is also an MCP tool. The server's one fleet knows nothing of this call,
 * so the command must pass `options` to each method too.
 */
export const fleetOf = ({ fleet, options }: Pick<CommandCall, "fleet" | "options">): Fleet =>
  fleet ?? createFleet(options);
