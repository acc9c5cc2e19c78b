import { spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import { createFleet } from "../../adapters/fleet.ts";
import { exitOf, requireCommand } from "../../adapters/host/wrapped.ts";
import { defaultClaim, type Handler } from "../call.ts";

/** Runs a command on this terminal, and stays for as long as it does. */
async function attend(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  stdout: 1 | 2,
): Promise<number> {
  const child = spawn(program, args, { env, stdio: ["inherit", stdout, "inherit"] });
  const listeners = Object.entries({
    // The terminal sends Ctrl-C to the command too, and an agent may take it for "stop this step".
    SIGINT: () => {},
    SIGTERM: () => child.kill("SIGTERM"),
    SIGHUP: () => child.kill("SIGHUP"),
  });
  for (const [signal, listener] of listeners) process.on(signal, listener);
  try {
    const [code, signal] = await once(child, "exit");
    return exitOf(code, signal);
  } finally {
    for (const [signal, listener] of listeners) process.off(signal, listener);
  }
}

/** `fleetgate proxy`. */
export const proxy: Handler = async ({ args: [command, ...args], flags, options }) => {
  const program = requireCommand(command);
  // The terminal is the command's, so waits are not drawn on it.
  const fleet = createFleet({ ...options, onEvent: undefined });
  const { env, close } = await fleet.proxy({ claim: flags.claim ?? defaultClaim() });
  const exit = await attend(program, args, env, flags.json ? 2 : 1).finally(close);
  return { json: { exit }, text: () => [], exit };
};
