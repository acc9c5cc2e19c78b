import { boxIn, type Tick, ticksSince } from "../../core/dashboard/box.ts";
import { isListed } from "../../core/names.ts";
import { standingIn, withStandingIssue } from "../../core/standing-issues.ts";
import { wholeSeconds } from "../../core/time.ts";
import { sameText } from "../../core/words.ts";
import { withLock } from "../board/lock.ts";
import type { Context } from "../context.ts";
import { pause, resume } from "../pause.ts";
import type { IssueText } from "../ports/platform.ts";
import { standingIssues } from "../standing-issues.ts";

/** The history is read before each of the fleet's edits, so only people's edits can fill this many. */
const REVISIONS = 20;
/** Short, so that a host that dies holding it does not delay a pause for long. */
const LOCK_MS = 30_000;

async function isTrusted(context: Context, { by }: Tick): Promise<boolean> {
  const { platform, config } = context;
  if (by === undefined) return false;
  const listed = isListed(["@me", ...config.trust], by, await platform.viewer(context));
  return listed || platform.mayWrite(context, context.repo(), by);
}

async function obey(context: Context, { paused, by, at }: Tick): Promise<void> {
  const board = (await context.boardOf(context.repo()).read(context)).state;
  if (paused && !board.pause) await pause(context, { reason: "the dashboard's box was ticked", by });
  // An untick that no host was there to see must not end a pause that was asked for since.
  if (!paused && board.pause && wholeSeconds(board.pause.at) <= at) await resume(context);
}

/**
 * Pauses or resumes the fleet as the latest trusted tick asks, unless a host has dealt with that one.
 * It says whether the history had caught up with `issue`.
 */
export async function obeyTicks(context: Context, issue: IssueText): Promise<boolean> {
  const repo = context.repo();
  const record = standingIssues(context);
  const revisions = await context.platform.revisions(context, issue.id, REVISIONS);
  const pending = async () =>
    ticksSince(revisions, standingIn((await record.read()).state, repo, "dashboard")?.tick);

  // Under the lock, a slow host cannot obey an older tick after another has obeyed a newer one.
  async function obeyLatest({ confirm }: { confirm(): Promise<void> }): Promise<void> {
    const ticks = await pending();
    const [latest] = ticks;
    if (!latest) return;
    for (const tick of ticks) {
      if (!(await isTrusted(context, tick))) continue;
      await confirm();
      await obey(context, tick);
      break;
    }
    await record.update((issues) => {
      const known = standingIn(issues, repo, "dashboard");
      const tick = { id: latest.id, at: latest.at };
      return [known?.number === issue.number ? withStandingIssue(issues, { ...known, tick }) : issues, null];
    });
  }

  if ((await pending()).length > 0)
    await withLock(context, { name: `ticks:${repo.toLowerCase()}`, ttl: LOCK_MS }, obeyLatest);
  const [newest] = revisions;
  return newest ? sameText(newest.text, issue.body) : boxIn(issue.body) !== true;
}
