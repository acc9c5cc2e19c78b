import { EXIT } from "../core/errors.ts";
import type { Invocation } from "./commands.ts";
import { describeFailure } from "./failure.ts";
import { processSecrets, scrubbedTerminal } from "./secrets.ts";
import { createProgress } from "./text/progress.ts";

/** Runs one command and prints its answer. */
export async function perform({ spec, args, command, flags, repos }: Invocation): Promise<number> {
  const out = scrubbedTerminal("stdout");
  const err = scrubbedTerminal("stderr");
  const progress = createProgress(err, repos !== undefined);
  const handler = await spec.load();
  const options = { repo: flags.repo, onEvent: progress.hear, onSecret: processSecrets().add };
  const answer = await handler({ args, command, flags, repos, options, out, err }).finally(progress.end);
  if (answer.error) {
    if (!flags.json) out.print(answer.text());
    return printFailure(answer.error, Boolean(flags.json), answer.json as object);
  }
  out.print(flags.json && answer.json !== undefined ? [JSON.stringify(answer.json)] : answer.text());
  return answer.exit ?? EXIT.done;
}

/** Prints a failure as one message with its fix, and returns its exit status. */
export function printFailure(thrown: unknown, json: boolean, answer?: object): number {
  const failure = describeFailure(thrown, answer);
  const terminal = scrubbedTerminal(json ? "stdout" : "stderr");
  terminal.print(json ? [JSON.stringify(failure.json)] : failure.text(terminal));
  return failure.exit;
}
