import * as v from "valibot";
import { ERROR_CODES, FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { outcomeIn } from "../../core/relay/outcome.ts";
import {
  APPEAR_MS,
  ceilingMs,
  EVENT_TYPE,
  type Payload,
  QUEUE_MS,
  requireDispatchable,
  requireRelayable,
} from "../../core/relay/payload.ts";
import { WORKFLOW_FILE } from "../../core/relay/workflow.ts";
import { type ActionResult, STATUSES } from "../../core/strokes/journal.ts";
import type { Stroke } from "../../core/strokes/op.ts";
import { strokePacing } from "../../core/strokes/pacing.ts";
import { minutes } from "../../core/time.ts";
import type { Context, DryRun } from "../context.ts";
import type { WorkflowRun } from "../ports/platform.ts";
import { randomId } from "../runtime.ts";
import { prepare, type StrokeReport, withReport } from "../strokes/write.ts";
import { type Pauses, poll } from "../waiting.ts";

const PAUSES: Pauses = { firstMs: 1000, mostMs: 15_000 };
/** Wider than any disagreement about GitHub's time. */
const MARGIN_MS = 60_000;

const outcomeSchema = v.object({
  results: v.array(
    v.object({
      op: v.string(),
      status: v.picklist(STATUSES),
      number: v.optional(v.number()),
      url: v.optional(v.string()),
      ignored: v.optional(v.array(v.string())),
    }),
  ),
  error: v.optional(
    v.object({
      code: v.fallback(v.picklist(ERROR_CODES), "github-failed"),
      message: v.string(),
      fix: v.string(),
    }),
  ),
});

/** Asks `look` ever more slowly until it finds something, and a last time at GitHub's time `end`. */
function pollUntil<T>(
  context: Context,
  end: number,
  look: () => Promise<T | undefined>,
): Promise<T | undefined> {
  return poll(context, { ...PAUSES, endAt: context.clock.now() + end - context.platform.now() }, look);
}

/** Dispatches a payload and finds its run. After a lost reply it looks first; a second run would repeat nothing. */
async function dispatch(
  context: Context,
  pack: () => Payload,
): Promise<{ run?: WorkflowRun; sentAt: number }> {
  const { platform } = context;
  const repo = context.repo();
  let payload = pack();
  const since = payload.sentAt - MARGIN_MS;
  const find = async () =>
    (await platform.runsSince(context, repo, WORKFLOW_FILE, since)).findLast(({ title }) =>
      title.includes(payload.dispatchId),
    );
  const send = () => {
    payload = pack();
    return platform.send(context, {
      repo,
      route: "POST /dispatches",
      parameters: { event_type: EVENT_TYPE, client_payload: payload },
    });
  };

  for (let sends = 1; ; sends++) {
    const lost = await context.pacer.turn(context, { content: false }, send).then(
      () => false,
      (error) => {
        if (!isFleetgateError(error, "github-failed")) throw error;
        return true;
      },
    );
    const again = lost && sends === 1;
    const run = await pollUntil(
      context,
      payload.sentAt + (again ? context.config.pace.lag : APPEAR_MS),
      find,
    );
    if (run || !again) return { run, sentAt: payload.sentAt };
  }
}

/** Sends a Stroke through the repository's Relay, and reports it as a direct `write` would. */
export async function writeByRelay(
  context: Context,
  stroke: Stroke,
  { dryRun, claim }: DryRun & { readonly claim?: string } = {},
): Promise<StrokeReport> {
  const { platform } = context;
  const { requestId, actions } = prepare(context, stroke);
  const pacing = strokePacing({ actions }, context.config.pace);
  const dispatchId = randomId(context, 12);
  // The Relay's workflow can use only these stores, and cannot see a Claim that is kept in another.
  const sharesBoard = /^(github$|rediss?:)/.test(context.config.store);
  const forClaim = claim !== undefined && sharesBoard && actions.some(({ op }) => op === "pr_create");
  const pack = (): Payload => ({
    version: 1,
    requestId,
    dispatchId,
    sentAt: platform.now(),
    actions,
    ...(forClaim && { claim }),
  });
  requireRelayable(actions.length, pacing);
  requireDispatchable(pack());

  const repo = context.repo();
  const ceiling = ceilingMs(pacing);
  const all = (status: ActionResult["status"]) => actions.map(({ op }) => ({ op, status }));
  const resume = `Send the same actions again with the requestId ${requestId}; nothing will be repeated.`;
  let report: StrokeReport = { requestId, pacing, results: all("not-run"), relay: { ceilingMs: ceiling } };

  async function follow(): Promise<StrokeReport> {
    if (!(await platform.hasWorkflow(context, repo, WORKFLOW_FILE))) {
      const fix = `Run "fleetgate relay install", and merge its file into the default branch. Then resume with the requestId ${requestId}.`;
      throw new FleetgateError(
        "no-workflow",
        `No Relay workflow is installed in ${repo}, or it is disabled`,
        fix,
      );
    }
    if (dryRun) return report;
    context.emit({ type: "stroke", requestId, pacing });
    context.emit({
      type: "notice",
      message: `waiting up to ${minutes(ceiling)} once the run starts, of which ${minutes(pacing.pacingMs)} is pacing`,
    });

    const { run, sentAt } = await dispatch(context, pack);
    report = { ...report, results: all("unconfirmed"), relay: { ceilingMs: ceiling, url: run?.url } };
    if (!run)
      throw new FleetgateError(
        "unconfirmed",
        `The Relay's run never appeared within ${minutes(APPEAR_MS)}`,
        `Check that Actions is on in ${repo}. ${resume}`,
      );

    const when = (test: (run: WorkflowRun) => boolean) => async () => {
      const now = await platform.run(context, repo, run.id);
      return test(now) ? now : undefined;
    };
    const begun = await pollUntil(
      context,
      sentAt + QUEUE_MS + MARGIN_MS,
      when(({ status }) => status !== "waiting"),
    );
    const job = begun && (await platform.jobOf(context, repo, run.id));
    if (!job) {
      report = { ...report, results: all("not-run") };
      const why = begun
        ? "ended before it started, as when it is cancelled"
        : `did not start within ${minutes(QUEUE_MS)}`;
      throw new FleetgateError("relay-not-run", `The Relay's run ${why}: ${run.url}`, resume);
    }

    const ended =
      begun.status === "completed" ||
      (await pollUntil(
        context,
        job.startedAt + ceiling,
        when(({ status }) => status === "completed"),
      ));
    const outcome = v.safeParse(
      outcomeSchema,
      ended && outcomeIn(await platform.annotationsOf(context, repo, job.checkRun)),
    );
    if (!outcome.success) {
      const why = ended ? "ended without leaving its results" : `has not ended within ${minutes(ceiling)}`;
      throw new FleetgateError("unconfirmed", `The Relay's run ${why}: ${run.url}`, resume);
    }
    const { results, error } = outcome.output;
    report = { ...report, results: results.length > 0 ? results : all("not-run") };
    if (error) throw new FleetgateError(error.code, error.message, error.fix);
    return report;
  }

  try {
    return await follow();
  } catch (error) {
    throw isFleetgateError(error) ? withReport(error, report) : error;
  }
}
