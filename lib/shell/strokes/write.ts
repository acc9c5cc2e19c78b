import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { sameName } from "../../core/names.ts";
import { announce } from "../../core/pace/ledger.ts";
import { timetable } from "../../core/pace/turns.ts";
import { type ActionResult, type Item, statusesOf } from "../../core/strokes/journal.ts";
import { DIGEST_LENGTH } from "../../core/strokes/marker.ts";
import type { Stroke } from "../../core/strokes/op.ts";
import { type Step, type StrokePacing, stepsOf, strokePacing } from "../../core/strokes/pacing.ts";
import { requireUnpaused } from "../board/unpaused.ts";
import type { Context, DryRun } from "../context.ts";
import { callerBatch, type Wait, waitOf } from "../pace/commands.ts";
import { outlook } from "../pace/outlook.ts";
import type { TurnRequest } from "../pace/pacer.ts";
import { randomId } from "../runtime.ts";
import { createExecutor } from "./executor.ts";
import { createResolver, type ValidStroke } from "./resolver.ts";
import { validateStroke } from "./schema.ts";

/** What became of a Stroke. When it fails, the error's `details` hold the same fields. */
export interface StrokeReport {
  readonly requestId: string;
  readonly pacing: StrokePacing;
  readonly results: readonly ActionResult[];
  /** Through the Relay: how long its run is waited for once it starts, and where it is. */
  readonly relay?: { readonly ceilingMs: number; readonly url?: string };
  /** With `dryRun`: how long from now each remaining write would leave. Actions count from 1. */
  readonly timetable?: readonly (Wait & { readonly action: number; readonly op: string })[];
}

/** How fleetgate's own use cases send a Stroke. */
export interface SendOptions extends DryRun, Pick<TurnRequest, "check"> {
  /** Tell no events but waits, and stay out of the caller's announced batch. */
  readonly quiet?: boolean;
  /** Refuse a wait that would last past this time. */
  readonly until?: number;
  readonly confined?: ValidStroke["confined"];
  readonly contested?: ValidStroke["contested"];
  /** Stands in front of each `pr_create` that is still to be sent. It calls `send`, or throws to stop the Stroke. */
  readonly admitPull?: (
    pull: PullToOpen,
    send: (check: TurnRequest["check"]) => Promise<Item | undefined>,
  ) => Promise<void>;
  /** The same, for each action that sets the state of an issue or pull request to open. */
  readonly admitReopening?: (
    subject: Pick<Item, "repo" | "number">,
    send: (check?: TurnRequest["check"]) => Promise<void>,
  ) => Promise<void>;
}

/** A pull request that a Stroke is about to open. */
interface PullToOpen {
  readonly repo: string;
  readonly head: string;
  /** No earlier action of the Stroke opens one in the same repository. */
  readonly isFirstInRepo: boolean;
}

/** The pull request that the action at `index` opens. */
function pullAt({ actions }: ValidStroke, index: number): PullToOpen {
  const { repo, head } = actions[index] as ValidStroke["actions"][number];
  const first = actions.findIndex((action) => action.op === "pr_create" && sameName(action.repo, repo));
  return { repo, head: String(head), isFirstInRepo: first === index };
}

/** `error`, carrying the report of the Stroke that it stopped. Whatever the cause, a write in doubt makes it `unconfirmed`. */
export function withReport(error: FleetgateError, report: StrokeReport): FleetgateError {
  const { code, message, fix, details } = error;
  const unconfirmed = report.results.some(({ status }) => status === "unconfirmed");
  return new FleetgateError(
    unconfirmed ? "unconfirmed" : code,
    message,
    fix,
    { ...details, ...report },
    { cause: error },
  );
}

/** Validates a Stroke, and fills in its id and repositories. It sends nothing. */
export function prepare(
  context: Pick<Context, "repo" | "digest" | "random" | "secrets">,
  input: Stroke,
): ValidStroke {
  // Scrubbed first, so that the digest and the search for a lost write go by the text that GitHub gets.
  const stroke = context.secrets.scrub(validateStroke(input));
  const actions = stroke.actions.map((action) => ({
    ...action,
    repo: action.repo ?? stroke.repo ?? context.repo(),
  }));
  // Validation puts the keys in one order, so the same actions always give the same digest.
  const canonical = actions.map(({ repo, ...action }) => [repo.toLowerCase(), action]);
  const digest = context.digest(JSON.stringify(canonical)).slice(0, DIGEST_LENGTH);
  return { requestId: stroke.requestId ?? randomId(context, 16), digest, actions, steps: stepsOf(actions) };
}

/** Sends a Stroke through the ledger, stopping at its first failure. */
export async function write(
  context: Context,
  stroke: Stroke,
  options: SendOptions = {},
): Promise<StrokeReport> {
  const { dryRun, quiet, until, check, confined, contested, admitPull, admitReopening } = options;
  const sending = { ...prepare(context, stroke), confined, contested };
  const { requestId, steps, actions } = sending;
  const rules = context.config.pace;
  const pacing = strokePacing(sending, rules);
  const executor = createExecutor(context, sending);
  const { subjectOf } = createResolver(context, sending);
  const emit: Context["emit"] = quiet ? () => {} : (event) => context.emit({ repo: stroke.repo, ...event });

  const batch = `stroke:${requestId}`;
  const batchAt = (position: number) =>
    position < pacing.batchWrites ? batch : quiet ? undefined : callerBatch(context);
  const results = (failed = false): ActionResult[] =>
    statusesOf(steps, executor.journal, new Set(executor.written.keys()), failed).map((status, index) => {
      const { op, issue, pr } = actions[index] as ValidStroke["actions"][number];
      const { number = [issue, pr].find((n) => typeof n === "number"), url } =
        executor.journal.items[index] ?? {};
      const ignored = executor.written.get(index);
      return {
        op,
        status,
        ...(number && { number }),
        ...(url && { url }),
        ...(ignored?.length && { ignored }),
      } as ActionResult;
    });

  function advance(check: TurnRequest["check"]): Promise<void> {
    const maxWait = until && until - context.clock.now();
    return executor.advance({ batch: batchAt(executor.journal.done), maxWait, check });
  }

  async function sendNext(): Promise<void> {
    const { done: position, sentAt, items } = executor.journal;
    const step = steps[position] as Step;
    const { creates, index, op, action } = step;
    async function finishStep(check: TurnRequest["check"]): Promise<void> {
      while (executor.journal.done === position) await advance(check);
    }

    // A write in doubt is only looked for. If it must be sent again, it comes back here.
    if (sentAt !== undefined) return advance(check);
    const subject = subjectOf(step, items);
    if (subject && op.merges) {
      return advance(async (waited) => {
        await requireUnpaused(context, subject.repo);
        await check?.(waited);
      });
    }
    if (subject && admitReopening && action.state === "open") return admitReopening(subject, finishStep);
    if (!admitPull || creates !== "pull-request") return advance(check);
    try {
      await admitPull(pullAt(sending, index), async (check) => {
        await finishStep(check);
        return executor.journal.items[index];
      });
    } catch (error) {
      if (!isFleetgateError(error, "gate-closed") || stroke.requestId === undefined) throw error;
      // Another sender of this Stroke may have taken the last place with this very pull request.
      await executor.open({});
      if (executor.journal.done === position) throw error;
    }
  }

  try {
    await executor.open({ fresh: stroke.requestId === undefined, dryRun });
    const first = executor.journal.done;
    const batched = pacing.batchWrites - first;
    const ledger = await context.pacer.ledger(context);

    if (dryRun) {
      const { state, now } = await outlook(context);
      const rest = steps.slice(first);
      const writes = rest.map(({ content }, i) => ({ content, batch: batchAt(first + i) }));
      const times = timetable(
        batched > 0 ? announce(state, batch, batched, now, rules) : state,
        writes,
        now,
        rules,
      );
      const rows = times.map((ready, i) => ({ step: rest[i] as Step, ...waitOf(ready, now) }));
      const table = rows.map(({ step, ...wait }) => ({
        action: step.index + 1,
        op: step.action.op,
        ...wait,
      }));
      return { requestId, pacing, results: results(), timetable: table };
    }

    emit({ type: "stroke", requestId, pacing });
    if (batched > 0) {
      await ledger.update((state, now) => [announce(state, batch, batched, now, rules), null]);
      emit({ type: "batch", writes: batched });
    }
    for (let told = steps[first]?.index ?? actions.length; executor.journal.done < steps.length; ) {
      await sendNext();
      const finished = results().slice(told, steps[executor.journal.done]?.index);
      for (const result of finished) {
        const index = told++;
        emit({ type: "action", repo: actions[index]?.repo, index, of: actions.length, result });
      }
    }
    return { requestId, pacing, results: results() };
  } catch (thrown) {
    const abandoned = context.signal?.aborted && executor.journal.sentAt !== undefined;
    const error = abandoned
      ? new FleetgateError(
          "unconfirmed",
          "Stopped while a write's reply was missing",
          "Look for it before you send it under another requestId.",
          {},
          { cause: thrown },
        )
      : thrown;
    if (!isFleetgateError(error) || error.code === "invalid-input") throw error;
    const failed = isFleetgateError(
      error,
      "github-refused",
      "github-failed",
      "no-permission",
      "no-repository",
    );
    throw withReport(error, { requestId, pacing, results: results(failed) });
  }
}
