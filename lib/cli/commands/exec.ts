import { connect } from "../../adapters/connect.ts";
import { LIMIT_WORDS } from "../../adapters/github/failures.ts";
import { requireCommand, runWrapped } from "../../adapters/host/wrapped.ts";
import type { Context } from "../../shell/context.ts";
import { execPaced, paceStatus } from "../../shell/pace/commands.ts";
import type { Call, Handler } from "../call.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { waitText } from "../text/pace.ts";

/** Runs the call's command. If it fails with GitHub's words for a rate limit, the fleet stops. */
export async function runCommand(
  context: Context,
  { args, flags }: Call,
  env: Record<string, string>,
  signal?: AbortSignal,
): Promise<number> {
  const { exit, stderrTail } = await runWrapped(args, { env, stdout: flags.json ? 2 : 1, signal });
  if (exit !== 0 && LIMIT_WORDS.test(stderrTail)) await context.brake.pull(undefined);
  return exit;
}

/** `fleetgate pace exec`. */
export const exec: Handler = async (call) => {
  const { args, flags, options } = call;
  requireCommand(args[0]);
  const context = connect(options);
  if (flags.dryRun) {
    const wait = (await paceStatus(context))[flags.content ? "nextContent" : "nextWrite"];
    return { json: wait, text: () => [`It would run ${waitText(wait)}.`, ...dryRunNote(flags)] };
  }
  const exit = await execPaced(context, ({ env }) => runCommand(context, call, env), flags);
  return { json: { exit }, text: () => [], exit };
};
