import { isFleetgateError, isLockedConversation } from "../../core/errors.ts";
import { readyAt } from "../../core/pace/turns.ts";
import type { Action } from "../../core/strokes/op.ts";
import type { Skipped } from "../../core/tickets/frontier.ts";
import { type Warning, warningFor } from "../../core/tickets/warnings.ts";
import { withLock } from "../board/lock.ts";
import type { Context, DryRun } from "../context.ts";
import { upstreamOf } from "../issues/repository.ts";
import { distinctNumbers, readSubjects, ticketPolicy } from "../issues/subjects.ts";
import { NoLongerDue } from "../no-longer-due.ts";
import { write } from "../strokes/write.ts";
import { surveyTickets } from "./frontier.ts";

/** The issues that were skipped, less the claimed ones. `warned` is true for a warning that this call posted. */
export interface GuardReport {
  readonly skipped: readonly (Skipped & { readonly warned: boolean })[];
}

/**
 * Posts warnings, and returns the numbers of the issues warned. One worker at a time does so, having read each
 * issue again, which is what makes a warning appear once.
 *
 * @param options.patient Without it, stop at the first that would wait for anything but the gap.
 */
export async function postWarnings(
  context: Context,
  warnings: readonly Warning[],
  { patient }: { patient: boolean },
): Promise<number[]> {
  const posted: number[] = [];
  const unhindered = async () => {
    const { state, now } = await context.pacer.read(context);
    const { pace } = context.config;
    return state.waiters.length === 0 && readyAt(state, { content: true }, now, pace).at <= now + pace.gap;
  };
  if (warnings.length === 0 || !(patient || (await unhindered()))) return posted;
  // The issues of a repository that the fleet only contributes to are its maintainers' business.
  if (await upstreamOf(context)) return posted;

  const policy = await ticketPolicy(context);
  const stillDue = async (numbers: readonly number[]) =>
    [...(await readSubjects(context, numbers)).values()].flatMap(
      (subject) => warningFor(subject, policy, context.platform.now()) ?? [],
    );
  const whileWaiting = async () => {
    if (!patient) throw new NoLongerDue();
  };
  const unlessNoLongerDue = (error: unknown) => {
    if (!(error instanceof NoLongerDue)) throw error;
  };

  await withLock(context, { name: `guard:${policy.repo.toLowerCase()}`, whileWaiting }, async (lock) => {
    const most = patient ? warnings.length : context.config.pace.batchThreshold;
    for (const { number, reason, body, unlabel } of await stillDue(
      warnings.slice(0, most).map(({ number }) => number),
    )) {
      const send = (action: Action, part: "body" | "unlabel") => {
        const check = async () => {
          await lock.confirm();
          if (!(await stillDue([number])).some((due) => due.reason === reason && due[part]))
            throw new NoLongerDue();
        };
        return write(context, { actions: [action] }, { quiet: true, check });
      };
      if (body && !patient && !(await unhindered())) return;
      try {
        if (body) {
          await send({ op: "comment", issue: number, body }, "body");
          posted.push(number);
          context.emit({ type: "warned", number, reason });
        }
        if (unlabel) await send({ op: "labels_remove", issue: number, labels: [unlabel] }, "unlabel");
      } catch (error) {
        // One locked issue must not keep the rest from their warnings.
        if (!isFleetgateError(error, "github-refused") && !isLockedConversation(error))
          unlessNoLongerDue(error);
      }
    }
  }).catch(unlessNoLongerDue);
  return posted;
}

/** Assesses every Candidate, or only `numbers`, and warns those that trip a Guard. */
export async function guard(
  context: Context,
  numbers: readonly number[] = [],
  { dryRun }: DryRun = {},
): Promise<GuardReport> {
  const { skipped, warnings } = await surveyTickets(context, distinctNumbers(numbers));
  const due = warnings.filter(({ body }) => body).map(({ number }) => number);
  const warned = new Set(
    dryRun && !(await upstreamOf(context)) ? due : await postWarnings(context, warnings, { patient: true }),
  );
  return {
    skipped: skipped
      .filter(({ reason }) => reason !== "claimed")
      .map((skip) => ({ ...skip, warned: warned.has(skip.number) })),
  };
}
