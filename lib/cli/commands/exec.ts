import { requireCommand, runWrapped } from "../../adapters/host/wrapped.ts";
import { createPace, type Pace } from "../../adapters/pace.ts";
import type { CommandCall, Handler } from "../call.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { waitText } from "../text/pace.ts";

/** Runs the call's command. If it fails with GitHub's words for a rate limit, the fleet stops. */
export async function runCommand(
  pace: Pace,
  { args, flags }: CommandCall,
  env: Record<string, string>,
  signal?: AbortSignal,
): Promise<number> {
  const { exit, stderrTail } = await runWrapped(args, { env, stdout: flags.json ? 2 : 1, signal });
  if (exit !== 0) await pace.stopIfLimited(stderrTail);
  return exit;
}

/** `fleetgate pace exec`. */
export const exec: Handler = async (call) => {
  const { args, flags, options } = call;
  requireCommand(args[0]);
  const pace = createPace(options);
  if (flags.dryRun) {
    const wait = (await pace.status())[flags.content ? "nextContent" : "nextWrite"];
    return { json: wait, text: () => [`It would run ${waitText(wait)}.`, ...dryRunNote(flags)] };
  }
  const exit = await pace.exec(({ env }) => runCommand(pace, call, env), flags);
  return { json: { exit }, text: () => [], exit };
};
