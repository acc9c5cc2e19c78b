import type { Leased } from "../../core/claims/board.ts";
import { isRed, latestRuns } from "../../core/claims/checks.ts";
import { EVIDENCE_LIMITS, type Evidence, type Unread } from "../../core/claims/evidence.ts";
import { messageOf } from "../../core/errors.ts";
import { LOG_TAIL } from "../../core/quoting.ts";
import type { Context } from "../context.ts";

const unread = (error: unknown): Unread => ({ unread: messageOf(error) });

async function readChecks(
  context: Context,
  repo: string,
  pull: { number: number; sha: string },
): Promise<Evidence["checks"]> {
  const { platform } = context;
  const { runs, hidden } = await platform.checkRuns(context, repo, pull);
  // One failure cancels its siblings, whose logs say nothing of the cause.
  const red = latestRuns(runs)
    .filter(isRed)
    .sort((a, b) => Number(a.state === "cancelled") - Number(b.state === "cancelled"));
  const failed = red.map(async ({ name, url, summary, checkRun, job }, i) => {
    if (i >= EVIDENCE_LIMITS.logs) return { name, url, summary };
    const [annotations, log] = await Promise.all([
      checkRun === undefined ? undefined : platform.codeAnnotations(context, repo, checkRun).catch(unread),
      job === undefined ? undefined : platform.logTail(context, repo, job, LOG_TAIL.bytes).catch(unread),
    ]);
    return { name, url, summary, annotations, log };
  });
  return { failed: await Promise.all(failed), hidden };
}

/** Reads what a Claim's pull request shows. It never throws, as the Claim is made and must reach its holder. */
export async function readEvidence(
  context: Context,
  { repo, lease }: Leased,
  number: number,
): Promise<Evidence | Unread | undefined> {
  const { platform } = context;
  try {
    const [pull] = await platform.mergeability(context, repo, [number]);
    if (pull?.state !== "open") return undefined;
    const { sha, base, merge } = pull;
    // Each push to the base makes GitHub forget a conflict for a while.
    const conflicts = merge === "conflict" || (merge === "unknown" && lease.rework?.includes("conflict"));
    const [checks, overlap, discussion] = await Promise.all([
      readChecks(context, repo, { number, sha }).catch(unread),
      conflicts ? platform.overlap(context, repo, base, sha).catch(unread) : undefined,
      platform.discussion(context, repo, number).catch(unread),
    ]);
    return { checks, conflict: overlap && { base, overlap }, discussion };
  } catch (error) {
    return unread(error);
  }
}
