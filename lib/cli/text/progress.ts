import type { FleetEvent } from "../../shell/events.ts";
import { inert, type Terminal } from "./terminal.ts";

/** Tells of waits on stderr. */
export function createProgress(err: Terminal): { hear(event: FleetEvent): void; end(): void } {
  return {
    hear: (event) => err.print([err.colors.dim(`${inert(event.cause)}; trying again`)]),
    end: () => {},
  };
}
