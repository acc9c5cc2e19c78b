import { FleetgateError } from "../errors.ts";
import type { Pause } from "./board.ts";

/** A pause, as callers see it. */
export interface Paused {
  readonly reason?: string;
  /** The login of whoever paused the fleet. */
  readonly by: string;
  readonly since: string;
}

/** `pause`, as callers see it. */
export const pausedOf = ({ reason, by, at }: Pause): Paused => ({
  reason,
  by,
  since: new Date(at).toISOString(),
});

/** `paused by ana: the base is red`. */
export const describePause = ({ by, reason }: Pick<Pause, "by" | "reason">): string =>
  `paused by ${by}${reason ? `: ${reason}` : ""}`;

/** The failure of a command that found the fleet paused. */
export const fleetPaused = (paused: Paused): FleetgateError<"paused"> =>
  new FleetgateError("paused", `The fleet is ${describePause(paused)}`, 'Run "fleetgate resume".', {
    paused,
  });

/** The refusal of a merge during a pause. Its sender may be an agent, so it does not say how to resume. */
export const mergePaused = (paused: Paused): FleetgateError<"paused"> =>
  new FleetgateError(
    "paused",
    `Nothing is merged while the fleet is ${describePause(paused)}`,
    "Leave the pull request open until a person resumes the fleet.",
    { paused },
  );
