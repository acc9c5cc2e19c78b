import { type PaceStatus, paceStatus } from "../shell/pace/commands.ts";
import { findToken } from "./host/environment.ts";
import { type Setup, setUp } from "./setup.ts";
import { namesApp } from "./tokens/issuers.ts";

/**
 * What `createFleet().pace.status()` returns, from the ledger alone and with no GitHub client. It returns nothing
 * for a token that is new or must be minted.
 */
export async function storedPaceStatus(): Promise<PaceStatus | undefined> {
  const setup: Setup = setUp({}, async () => findToken(setup.host));
  if (setup.host.env.FLEETGATE_TOKEN_COMMAND || namesApp(setup.host)) return undefined;
  const login = await setup.identity.known();
  if (!login) return undefined;
  const viewer = async () => login;
  return paceStatus({ ...setup, ...setup.callOf(), pacer: setup.pacerFor(viewer), platform: { viewer } });
}
