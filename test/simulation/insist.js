import { isOutage } from "../../lib/shell/waiting.ts";
import { SECOND } from "./sizes.js";

/** Calls `act` again for as long as its failure is one that may pass, as a careful script would. */
export async function insist(process, act, signal) {
  for (;;) {
    try {
      return await act();
    } catch (error) {
      if (!isOutage(error)) throw error;
      await process.sleep(20 * SECOND, signal);
    }
  }
}
