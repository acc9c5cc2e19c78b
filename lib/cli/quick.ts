import { writeFileSync } from "node:fs";
import { findToken } from "../adapters/host/environment.ts";
import { setUp } from "../adapters/setup.ts";
import { namesApp } from "../adapters/tokens/issuers.ts";
import { paceStatus } from "../shell/pace/commands.ts";
import { paceText } from "./text/pace.ts";

/**
 * Prints `pace status` from the ledger alone, with no parser and no GitHub client. It returns false if it
 * cannot, as for a new token, one that must be minted, or any fault, and the whole CLI then has its say.
 */
export async function quickPaceStatus(json: boolean): Promise<boolean> {
  try {
    const setup: ReturnType<typeof setUp> = setUp({}, async () => findToken(setup.host));
    if (setup.host.env.FLEETGATE_TOKEN_COMMAND || namesApp(setup.host)) return false;
    const login = await setup.identity.known();
    if (!login) return false;
    const viewer = async () => login;
    const status = await paceStatus({
      ...setup,
      ...setup.call,
      pacer: setup.pacerFor(viewer),
      platform: { viewer },
    });
    // Opening `process.stdout` would take half as long again.
    writeFileSync(1, `${json ? JSON.stringify(status) : paceText(status).join("\n")}\n`);
    return true;
  } catch {
    return false;
  }
}
