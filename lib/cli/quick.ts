import { writeFileSync } from "node:fs";
import { storedPaceStatus } from "../adapters/stored-pace.ts";
import { paceText } from "./text/pace.ts";

/**
 * Prints `pace status` from the ledger alone, with no parser and no GitHub client. It returns false if it
 * cannot, as for a new token, one that must be minted, or any fault, and the whole CLI then has its say.
 */
export async function quickPaceStatus(json: boolean): Promise<boolean> {
  try {
    const status = await storedPaceStatus();
    if (!status) return false;
    // Opening `process.stdout` would take half as long again.
    writeFileSync(1, `${json ? JSON.stringify(status) : paceText(status).join("\n")}\n`);
    return true;
  } catch {
    return false;
  }
}
