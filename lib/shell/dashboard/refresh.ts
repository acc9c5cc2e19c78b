import type { Pause } from "../../core/claims/board.ts";
import { pausedOf } from "../../core/claims/pause.ts";
import { basisOf } from "../../core/dashboard/basis.ts";
import { dashboardBody, EDIT_GAP_MS, type Sources, showsTheSame } from "../../core/dashboard/page.ts";
import { type StandingIssue, standingIn, withStandingIssue } from "../../core/standing-issues.ts";
import type { Context } from "../context.ts";
import { gateIfKnown } from "../gate/queue.ts";
import { readCandidates } from "../issues/subjects.ts";
import { NoLongerDue } from "../no-longer-due.ts";
import type { IssueText } from "../ports/platform.ts";
import { reportOn } from "../report.ts";
import { randomId } from "../runtime.ts";
import { standingIssues } from "../standing-issues.ts";
import { graph } from "../tickets/graph.ts";
import { obeyTicks } from "./ticks.ts";

const isDue = ({ edit }: StandingIssue, now: number) => !edit || now - edit.at >= EDIT_GAP_MS;

async function readSources(context: Context, url: string): Promise<Sources> {
  const candidates = await readCandidates(context);
  const [said, queue, diagram] = await Promise.all([
    reportOn(context, undefined, candidates),
    gateIfKnown(context),
    graph(context, undefined, candidates),
  ]);
  return { url, report: said, gate: queue, diagram };
}

/** Changes what is remembered of the dashboard `number`, unless `rule` gives nothing. It says whether it did. */
function remember(
  context: Context,
  number: number,
  rule: (known: StandingIssue, now: number) => Partial<StandingIssue> | undefined,
): Promise<boolean> {
  return standingIssues(context).update((issues, now) => {
    const known = standingIn(issues, context.repo(), "dashboard");
    const change = known?.number === number && rule(known, now);
    return change ? [withStandingIssue(issues, { ...known, ...change }), true] : [issues, false];
  });
}

/**
 * Writes the dashboard, unless another host is first, and returns the body. GitHub has no conditional edit, so a tick
 * can fall between the last look and the write. It is then obeyed from the history, and put back at once.
 */
async function edit(context: Context, issue: IssueText, sources: Sources): Promise<string | undefined> {
  const { platform } = context;
  const repo = context.repo();
  const worker = randomId(context, 8);
  const readPause = async () => (await context.boardOf(repo).read(context)).state.pause;
  let pause: Pause | undefined;

  async function check(): Promise<void> {
    const mine = await remember(context, issue.number, (known, at) =>
      isDue(known, at) || known.edit?.worker === worker ? { edit: { worker, at } } : undefined,
    );
    if (!mine) throw new NoLongerDue();
    pause = await readPause();
  }

  async function send(): Promise<string> {
    const current = { ...sources, report: { ...sources.report, paused: pause && pausedOf(pause) } };
    const body = context.secrets.scrub(
      dashboardBody(current, { stamp: randomId(context, 8), at: platform.now() }),
    );
    await platform.send(context, { repo, route: `PATCH /issues/${issue.number}`, parameters: { body } });
    return body;
  }

  const write = () => context.pacer.turn(context, { content: false, check }, send);
  try {
    // Not within the turn, as a pause may need turns of its own.
    await obeyTicks(context, issue);
    const body = await write();
    await obeyTicks(context, issue);
    return Boolean(await readPause()) === Boolean(pause) ? body : await write();
  } catch (error) {
    if (error instanceof NoLongerDue) return undefined;
    throw error;
  }
}

/** Draws the dashboard again if an edit is due and something has changed. It says whether that cost any read. */
export async function refresh(context: Context, issue: IssueText): Promise<boolean> {
  const repo = context.repo();
  const { number } = issue;
  const remembered = await standingIssues(context).read();
  const known = standingIn(remembered.state, repo, "dashboard");
  if (!known || !isDue(known, remembered.now)) return false;

  // Read before the sources, so that no change falls between the two.
  const [{ state: board, now }, activity] = await Promise.all([
    context.boardOf(repo).read(context),
    context.platform.activity(context, repo),
  ]);
  const basisWith = (body: string) => context.digest(basisOf({ repo, number, board, now, activity }, body));
  if (known.basis === basisWith(issue.body)) return false;

  const sources = await readSources(context, issue.url);
  const drawn = dashboardBody(sources, { stamp: "", at: now });
  if (showsTheSame(context.secrets.scrub(drawn), issue.body)) {
    await remember(context, number, () => ({ basis: basisWith(issue.body) }));
    return true;
  }
  const body = await edit(context, issue, sources);
  // The gap counts from when the edit has landed.
  if (body) await remember(context, number, (_, at) => ({ basis: basisWith(body), edit: { at } }));
  return true;
}
