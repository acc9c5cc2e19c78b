import { stepMs } from "../../core/claims/lifecycle.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import type { Context } from "../context.ts";
import { confirm, type Leased } from "./moves.ts";
import { readSubjects } from "./sight.ts";

const SENDS = 4;

/**
 * Sends the write that `plan` finds missing from an issue, if any. The issue is read when the write's turn has
 * come, and again after a lost reply, so nothing is written from a stale view.
 *
 * @param takenAt When this worker set about taking the lease, by its own clock.
 */
export async function mend<T>(
  context: Context,
  entry: Leased,
  plan: (subject: Subject | undefined) => (() => Promise<T>) | undefined,
  takenAt = Number.NEGATIVE_INFINITY,
): Promise<T | undefined> {
  // Its ids are read now, as a read between the last check and the write could outlast the turn.
  await context.platform.repository(context, entry.repo);
  let send: ReturnType<typeof plan>;
  async function check(waited: boolean): Promise<void> {
    send = plan((await readSubjects(context, [entry.number])).get(entry.number));
    // A lease that was taken a moment ago need not be read back.
    const fresh = !waited && context.clock.now() - takenAt < stepMs(entry.lease) / 3;
    if (!fresh) await confirm(context, entry);
  }
  for (let sends = 1; ; sends++) {
    try {
      return await context.pacer.turn(context, { content: false, check }, async (turn) =>
        send ? send() : (turn.pass() as undefined),
      );
    } catch (error) {
      if (!isFleetgateError(error, "github-failed") || sends === SENDS) throw error;
    }
  }
}
