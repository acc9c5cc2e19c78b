import { EDIT_GAP_MS } from "../../core/dashboard/page.ts";
import { messageOf } from "../../core/errors.ts";
import type { Context, DryRun } from "../context.ts";
import type { IssueText } from "../ports/platform.ts";
import { withHeartbeat } from "../runtime.ts";
import { findStanding } from "../standing-issues.ts";
import { ensureDashboard } from "./open.ts";
import { refresh } from "./refresh.ts";
import { obeyTicks } from "./ticks.ts";

/** How often the box is looked at. The read is conditional, and so free. */
const LOOK_MS = 30_000;
/** The dashboard never holds a command's answer for long. An edit that would wait longer is left for later. */
const LONGEST_WAIT_MS = 15_000;

/** The two chores of one process. Neither fails: a trouble is told once, and the chore is tried again later. */
function createChores(context: Context): { heed(): Promise<void>; draw(last?: boolean): Promise<void> } {
  let issue: IssueText | undefined;
  let heeded = "";
  let restsUntil = Number.NEGATIVE_INFINITY;
  let told = "";

  function tell(error: unknown): void {
    const message = `the dashboard is left for later: ${messageOf(error)}`;
    if (message !== told && !context.signal?.aborted) context.emit({ type: "notice", message });
    told = message;
  }

  async function heed(): Promise<void> {
    const { number, open } = await findStanding(context, "dashboard");
    // One that a person has closed stays so.
    issue = number === undefined ? (await ensureDashboard(context)).issue : open;
    const version = JSON.stringify(issue);
    if (issue && version !== heeded && (await obeyTicks(context, issue))) heeded = version;
  }

  async function draw(last = false): Promise<void> {
    const now = context.clock.now();
    // Drawing costs reads even when nothing comes of it, so it is not tried at every change.
    if (!issue || (now < restsUntil && !last)) return;
    restsUntil = now + EDIT_GAP_MS;
    if (!(await refresh(context, issue))) restsUntil = now;
  }

  return { heed: () => heed().catch(tell), draw: (last) => draw(last).catch(tell) };
}

/**
 * Runs `work`, and looks after the dashboard if the fleet has one. The box is obeyed before the work begins and all
 * the while, whatever the work is doing. The issue is drawn meanwhile and at the end, whenever that is due.
 */
export async function withDashboard<T>(
  given: Context,
  options: DryRun | undefined,
  work: () => Promise<T>,
): Promise<T> {
  if (!given.config.dashboard || options?.dryRun) return work();
  const context = { ...given, maxWait: Math.min(given.maxWait, LONGEST_WAIT_MS) };
  const { heed, draw } = createChores(context);
  const every = (chore: () => Promise<void>, inside: () => Promise<T>) =>
    withHeartbeat(context.clock, LOOK_MS, () => chore().then(() => true), inside);

  await heed();
  try {
    // Apart, so that a slow drawing never delays a pause.
    return await every(heed, () => every(draw, work));
  } finally {
    if (!context.signal?.aborted) await draw(true);
  }
}
