import process from "node:process";
import { addVariables } from "../adapters/host/secrets.ts";
import { once } from "../shell/once.ts";
import { createSecrets } from "../shell/secrets.ts";
import { createTerminal, type Terminal } from "./text/terminal.ts";

/** The secrets of this process: those of its environment, and those that its fleet tells it of. */
export const processSecrets = once(() => {
  const secrets = createSecrets();
  addVariables(secrets, process.env);
  return secrets;
});

/** A {@link Terminal} that prints no secret. */
export function scrubbedTerminal(name: "stdout" | "stderr"): Terminal {
  const terminal = createTerminal(name);
  const { print } = terminal;
  terminal.print = (lines) => print(processSecrets().scrub(lines));
  return terminal;
}
