import { findToken } from "../adapters/host/environment.ts";
import { setUp } from "../adapters/setup.ts";
import { EXIT } from "../core/errors.ts";
import { paceStatus } from "../shell/pace/commands.ts";
import { paceText } from "./text/pace.ts";
import { createTerminal } from "./text/terminal.ts";

/**
 * Prints `pace status` from the ledger alone, with no parser and no GitHub client. It returns nothing if it
 * cannot, as for a new token or any fault, and the whole CLI then has its say.
 */
export async function quickPaceStatus(json: boolean): Promise<number | undefined> {
  try {
    const setup: ReturnType<typeof setUp> = setUp({}, () => findToken(setup.host));
    const login = await setup.identity.known();
    if (!login) return undefined;
    const viewer = async () => login;
    const status = await paceStatus({ ...setup, ...setup.join(undefined, viewer), platform: { viewer } });
    const out = createTerminal("stdout");
    out.print(json ? [JSON.stringify(status)] : paceText(status, out));
    return EXIT.done;
  } catch {
    return undefined;
  }
}
