import type { Leased } from "../../core/claims/board.ts";
import { type JobReport, jobOutcome } from "../../core/run/report.ts";
import { keyOf } from "../../core/run/state.ts";
import { MINUTE_MS } from "../../core/time.ts";
import type { Converged } from "../claims/converge.ts";
import { followLanding, isHeldByPause, landOnce } from "../claims/land.ts";
import type { Context } from "../context.ts";
import { eitherSignal } from "../signals.ts";
import { isOutage, poll } from "../waiting.ts";
import { landingDetail, type Run } from "./job.ts";

/** How often a Run looks at the landings that nobody may be following. */
const LOOK_MS = 5 * MINUTE_MS;

function reportOf({ repo, number, lease, attempts }: Leased, first: Converged, last: Converged): JobReport {
  const { subject, pull } = first.observed;
  return {
    repo,
    number,
    title: subject?.issue.title ?? "",
    claim: lease.id,
    attempt: attempts + 1,
    outcome: jobOutcome(last.outcome, { failed: false, closed: false }),
    pullRequest: pull?.number,
    url: pull?.url,
    detail: landingDetail(last),
  };
}

/**
 * Takes up the landings that earlier Runs, or this one, left on the board: at once, and then every few minutes until
 * `ended` fires. It resolves after the first look.
 */
export async function adoptLandings(
  context: Context,
  run: Run,
  named: () => Promise<readonly number[]>,
  ended: AbortSignal,
): Promise<void> {
  async function look(first: boolean): Promise<void> {
    const numbers = await named();
    const isLeft = (entry: Leased) => {
      const { checked } = entry.lease;
      // The Run that delivered it is most likely still following it.
      const isRecent = !first && context.platform.now() - (checked?.at ?? 0) < 2 * LOOK_MS;
      const isWanted = numbers.length === 0 || numbers.includes(entry.number);
      return Boolean(checked?.land) && !isRecent && isWanted && !run.state.active.has(keyOf(entry));
    };
    const results = await landOnce({ ...context, signal: eitherSignal(ended, context.signal) }, isLeft);
    for (const { before, ...result } of results) {
      if (result.rework) run.expectRework(before.number);
      const follows =
        (result.lookAgainAt !== undefined || isHeldByPause(result)) && (first || result.moves.length > 0);
      if (
        ended.aborted ||
        run.state.active.has(keyOf(before)) ||
        (!follows && result.outcome === "delivered")
      )
        continue;
      run.dispatch({ type: "landing", ticket: before, adopted: true });
      (follows ? followLanding(context, result, before.lease.id, run.outwaitPause) : Promise.resolve(result))
        .then((last) => {
          if (last.rework) run.expectRework(before.number);
          const report = reportOf(before, result, last);
          context.emit({ type: "job", job: { ...report, state: report.outcome } });
          return report;
        })
        .catch((error) => void run.fail(error))
        .then((report) => run.dispatch({ type: "ended", ticket: before, report }));
    }
  }

  const unlessPassing = (error: unknown) => {
    if (!isOutage(error) && !ended.aborted && !context.signal?.aborted) run.fail(error);
  };
  await look(true).catch(unlessPassing);
  const pauses = { firstMs: LOOK_MS, mostMs: LOOK_MS };
  poll({ ...context, signal: ended }, pauses, () => look(false).catch(unlessPassing)).catch(() => {});
}
