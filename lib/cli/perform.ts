import { EXIT, FleetgateError, isFleetgateError, messageOf } from "../core/errors.ts";
import type { Invocation } from "./commands.ts";
import { processSecrets, scrubbedTerminal } from "./secrets.ts";
import { createProgress } from "./text/progress.ts";
import { inert } from "./text/terminal.ts";

/** Runs one command and prints its answer. */
export async function perform({ spec, args, command, flags, repos }: Invocation): Promise<number> {
  const out = scrubbedTerminal("stdout");
  const err = scrubbedTerminal("stderr");
  const progress = createProgress(err);
  const handler = await spec.load();
  const options = { repo: flags.repo, onEvent: progress.hear, onSecret: processSecrets().add };
  const answer = await handler({ args, command, flags, repos, options, out, err }).finally(progress.end);
  if (answer.error) {
    if (!flags.json) out.print(answer.text());
    return report(answer.error, Boolean(flags.json), answer.json as object);
  }
  out.print(flags.json ? [JSON.stringify(answer.json)] : answer.text());
  return answer.exit ?? EXIT.done;
}

/** Prints a failure as one message with its fix, and returns its exit status. */
export function report(thrown: unknown, json: boolean, answer?: object): number {
  const { code, message, fix, details, exitCode } = isFleetgateError(thrown)
    ? thrown
    : new FleetgateError(
        "bug",
        messageOf(thrown),
        "This is a bug in fleetgate. Please report it, with the command.",
        {
          stack: (thrown as Error | undefined)?.stack,
        },
      );
  const rest = Object.fromEntries(Object.entries(details).filter(([key]) => !(key in (answer ?? {}))));
  const terminal = scrubbedTerminal(json ? "stdout" : "stderr");
  const { red, bold } = terminal.colors;
  terminal.print(
    json
      ? [JSON.stringify({ ...answer, error: { code, message, fix, ...rest } })]
      : [`${red("error:")} ${inert(message)}`, `${bold("fix:")} ${inert(fix)}`],
  );
  return exitCode;
}
