import * as v from "valibot";
import { FleetgateError } from "../../core/errors.ts";
import { canonicalLogin } from "../../core/names.ts";
import { type RelayOutcome, stoppedBy } from "../../core/relay/outcome.ts";
import { APPEAR_MS, ceilingMs, requireRelayable, senderGaveUp } from "../../core/relay/payload.ts";
import { isVouchedFor, requireServed, type Service, senderRefused } from "../../core/relay/senders.ts";
import type { Stroke } from "../../core/strokes/op.ts";
import { strokePacing } from "../../core/strokes/pacing.ts";
import { reposTouched } from "../../core/strokes/references.ts";
import { minutes, timeOf } from "../../core/time.ts";
import type { Context } from "../context.ts";
import { writeThroughGate } from "../pulls/stroke.ts";
import { requestIdSchema } from "../strokes/schema.ts";
import { prepare, write } from "../strokes/write.ts";
import { name, object, validate } from "../validate.ts";
import { createCarrier } from "./carry.ts";

/** The part of a job that goes on setting up, and on GitHub's own time over each write. */
const OVERHEAD_MS = 90_000;

const eventSchema = v.object(
  {
    sender: v.object({ login: name }, "GitHub sets it."),
    client_payload: object({
      version: v.literal(
        1,
        "This Relay reads version 1. Pin the same fleetgate in the workflow as the sender runs.",
      ),
      requestId: requestIdSchema,
      dispatchId: name,
      sentAt: v.number("Write Unix milliseconds."),
      actions: v.unknown(),
      claim: v.optional(name),
    }),
  },
  "Give the event file of a repository_dispatch.",
);

/** What a run knows of itself. */
export interface Dispatch {
  /** The contents of GitHub's event file. */
  readonly event: unknown;
  readonly service: Service;
  readonly runId?: number;
}

/** Checks a dispatched Stroke, in order, and sends it as a direct `write` would. A refusal is an outcome too. */
export async function executeRelay(
  context: Context,
  { event, service, runId }: Dispatch,
  { dryRun = false } = {},
): Promise<RelayOutcome> {
  const { platform, clock } = context;
  const start = clock.now();
  let known: RelayOutcome = { requestId: null, results: [] };
  try {
    const { sender: account, client_payload: payload } = validate(eventSchema, event, "The event");
    const { requestId, claim } = payload;
    known = { requestId, results: [] };
    const stroke = { requestId, actions: payload.actions } as Stroke;
    const { actions } = prepare(context, stroke);
    known = { requestId, results: actions.map(({ op }) => ({ op, status: "not-run" })) };
    const pacing = strokePacing({ actions }, context.config.pace);
    requireRelayable(actions.length, pacing);

    const sender = canonicalLogin(account.login);
    const touched = reposTouched(actions, context.repo);
    requireServed(service, sender, touched);
    for (const repo of isVouchedFor(service, sender) ? [] : touched) {
      if (!(await platform.mayWrite(context, repo, sender)))
        throw senderRefused(sender, `it may not write to ${repo}`);
    }

    const prompt = platform.now() - payload.sentAt <= APPEAR_MS / 2;
    const createdAt =
      prompt || !runId ? payload.sentAt : (await platform.run(context, context.repo(), runId)).createdAt;
    if (senderGaveUp(payload, createdAt, platform.now())) {
      throw new FleetgateError(
        "relay-not-run",
        "This run started after its sender gave up",
        "Send the same requestId again.",
      );
    }

    const carrier = createCarrier(context, requestId);
    await carrier.load();
    const { timetable = [], results } = await write(context, stroke, { dryRun: true, confined: true });
    const end = start + ceilingMs(pacing) - OVERHEAD_MS;
    const takes = timetable.at(-1)?.waitMs ?? 0;
    if (clock.now() + takes > end) {
      const why = `At the fleet's pace this Stroke would take ${minutes(takes)}, which is more than its run has`;
      throw new FleetgateError("throttled", why, `Come back at ${timeOf(clock.now() + takes)}, or split it.`);
    }
    if (dryRun || timetable.length === 0) return { requestId, results };
    // A runner that cannot push would pace by itself, and each run starts with an empty ledger.
    await carrier.save();

    try {
      return {
        requestId,
        results: (
          await writeThroughGate(context, stroke, { claim, confined: true, until: end + OVERHEAD_MS / 2 })
        ).results,
      };
    } finally {
      // Failing this, the next run finds out from GitHub and the store what was done.
      await carrier.save().catch(() => {});
    }
  } catch (error) {
    return stoppedBy(error, known);
  }
}
