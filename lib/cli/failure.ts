import { FleetgateError, isFleetgateError, messageOf } from "../core/errors.ts";
import { inert, type Terminal } from "./text/terminal.ts";

/** A failure, in both forms of an answer. */
export interface Failure {
  readonly json: object;
  text(terminal: Terminal): string[];
  readonly exit: number;
}

/** Whatever was thrown, as one message with its fix. `answer` is what the command had to say all the same. */
export function describeFailure(thrown: unknown, answer?: object): Failure {
  const { code, message, fix, details, exitCode } = isFleetgateError(thrown)
    ? thrown
    : new FleetgateError(
        "bug",
        messageOf(thrown),
        "This is a bug in fleetgate. Please report it, with the command.",
        { stack: (thrown as Error | undefined)?.stack },
      );
  const rest = Object.fromEntries(Object.entries(details).filter(([key]) => !(key in (answer ?? {}))));
  return {
    json: { ...answer, error: { code, message, fix, ...rest } },
    text: ({ colors: { red, bold } }) => [
      `${red("error:")} ${inert(message)}`,
      `${bold("fix:")} ${inert(fix)}`,
    ],
    exit: exitCode,
  };
}
