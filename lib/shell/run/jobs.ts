import { isFleetgateError, messageOf } from "../../core/errors.ts";
import { isSuccess, type JobProgress, type JobReport, type Stop } from "../../core/run/schedule.ts";
import type { Taken } from "../claims/take.ts";
import type { Context } from "../context.ts";
import type { Workspace, Workspaces } from "../ports/workspaces.ts";
import { attempt, type Plan, type Verdict } from "./attempt.ts";
import { conclude } from "./conclude.ts";
import type { Keeper } from "./keeper.ts";
import { persist } from "./persist.ts";
import type { Streak } from "./streak.ts";

/** What the Jobs of a Run share. */
export interface Crew {
  readonly plan: Plan;
  readonly timeout: number;
  readonly workspaces: Workspaces | undefined;
  readonly keeper: Keeper;
  readonly streak: Streak;
  /** Ends every Job. */
  readonly signal: AbortSignal;
  stop(why: Stop, error?: unknown): void;
  /** Keeps the Run from taking a Ticket again at once. */
  passOver(number: number): void;
  /** Tells the Run where a Ticket now is; nowhere, once it has its outcome. */
  moved(number: number, to: "landing" | "in-doubt" | "working" | undefined): void;
}

/** Carries one Ticket from its Claim to its outcome. `context` has no signal, so that the Claim is always given back. */
export async function runJob(context: Context, taken: Taken, crew: Crew): Promise<JobReport> {
  const { entry, ticket } = taken;
  const { number, lease } = entry;
  const signal = AbortSignal.any([crew.signal, crew.keeper.keep(entry)]);
  let known: Omit<JobReport, "outcome"> = {
    number,
    title: ticket.title,
    claim: lease.id,
    attempt: entry.attempts + 1,
  };
  const tell = (state: JobProgress["state"]) => context.emit({ type: "job", job: { ...known, state } });
  let workspace: Workspace | undefined;
  let verdict: Verdict | undefined;

  tell("working");
  try {
    const { defaultBranch } = await context.platform.repository(context, entry.repo);
    const opened = await crew.workspaces
      ?.open({ number, branch: lease.branch, base: defaultBranch })
      .catch((error) => ({ failure: messageOf(error) }));
    if (!opened || "folder" in opened) workspace = opened;
    else {
      crew.passOver(number);
      verdict =
        "refused" in opened
          ? { kind: "refused", detail: opened.refused }
          : {
              kind: "failed",
              why: "its worktree could not be prepared",
              detail: opened.failure,
              blameless: true,
            };
    }
    if (workspace?.setAside)
      context.emit({
        type: "notice",
        message: `#${number}: earlier work is set aside in ${workspace.setAside}`,
      });
    verdict ??= await attempt(context, taken, crew.plan, {
      timeout: crew.timeout,
      signal,
      workspace,
      onPull(pull) {
        known = { ...known, pullRequest: pull.number, url: pull.url };
      },
      onPhase(phase) {
        if (phase === "landing") crew.moved(number, phase);
        tell(phase);
      },
    });
  } catch (error) {
    const cause = signal.aborted ? signal.reason : error;
    if (isFleetgateError(cause, "claim-lost")) known = { ...known, detail: cause.message };
    else if (!crew.signal.aborted) crew.stop("error", error);
  }

  let counts = false;
  if (verdict?.kind === "later") crew.stop("agent-asked");
  if (verdict?.kind === "failed") {
    const answer = crew.streak.fail(entry);
    if (crew.streak.tripped) crew.stop("failures");
    if (!verdict.blameless) {
      if (typeof answer !== "boolean") crew.moved(number, "in-doubt");
      counts = await answer;
      crew.moved(number, "working");
    }
  }

  try {
    let tries = 0;
    const outcome = await persist(
      context,
      () => conclude(context, entry, verdict, counts, tries++ > 0),
      crew.signal,
    );
    if (isSuccess(outcome)) crew.streak.settle(true);
    const said =
      verdict &&
      [("why" in verdict && verdict.why) || "", ("detail" in verdict && verdict.detail) || ""]
        .filter(Boolean)
        .join(": ");
    known = { ...known, detail: said || (outcome === "lost" ? known.detail : undefined) };
    // Tidying is a courtesy: a worktree left behind is reused or ignored.
    await workspace
      ?.close(isSuccess(outcome) && verdict?.kind === "done" ? verdict.sha : undefined)
      .catch(() => {});
    tell(outcome);
    return { ...known, outcome };
  } finally {
    crew.keeper.drop(number);
  }
}
