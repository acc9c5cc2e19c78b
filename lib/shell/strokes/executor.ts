import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { completed, furthest, type Item, isBegun, type Journal } from "../../core/strokes/journal.ts";
import type { Step } from "../../core/strokes/pacing.ts";
import type { Context } from "../context.ts";
import { recording } from "../pace/ledger.ts";
import type { HeldTurn, TurnRequest } from "../pace/pacer.ts";
import type { SharedRecord } from "../records/record.ts";
import { createLook, leavesEvidence, reusedId, survey } from "./evidence.ts";
import { openJournal } from "./journal.ts";
import { createResolver, type Resolved, type ValidStroke } from "./resolver.ts";
import { createSendings } from "./sendings.ts";

const SENDS = 3;
const FIRST_LOOK_MS = 500;
/** Wider than any disagreement between the store's clock and GitHub's `since`. */
const LOOK_BACK_MS = 300_000;

/** Carries one Stroke out, a step at a time. Several may work on one journal at once. */
export interface Executor {
  /** The journal as last seen. */
  readonly journal: Journal;
  /** The actions that this executor wrote for, with what GitHub silently left out of each. */
  readonly written: ReadonlyMap<number, readonly string[]>;
  /** Finds out how far the Stroke has come; a `fresh` id cannot have begun elsewhere. */
  open(options: { fresh?: boolean; dryRun?: boolean }): Promise<void>;
  /** Sends the next step, or settles the doubt about it. */
  advance(request: Omit<TurnRequest, "content">): Promise<void>;
}

/** GitHub answered, and the answer was no: nothing was written. */
const isRefusal = (error: unknown) =>
  isFleetgateError(error, "github-refused", "no-permission", "no-repository", "bad-token", "rate-limited");

/** Creates the {@link Executor} of one Stroke. */
export function createExecutor(context: Context, sending: ValidStroke): Executor {
  const { platform, clock } = context;
  const resolver = createResolver(context, sending);
  const sendings = createSendings(context, sending);
  const written = new Map<number, string[]>();
  const sends = new Map<number, number>();
  let journal: Journal = { digest: sending.digest, done: 0, items: {} };
  let storeTime = 0;
  /** GitHub's time when the Stroke was looked for as a whole. */
  let surveyedAt = 0;
  let record: SharedRecord<Journal | null>;

  /** Applies `rule` to the stored journal, and says whether it changed anything. */
  async function change(rule: (journal: Journal, now: number) => Journal): Promise<boolean> {
    const result = await recording(
      record.update((stored, now) => {
        const before = stored ?? journal;
        if (before.digest !== sending.digest) throw reusedId(sending.requestId);
        const next = rule(before, now);
        return [next, { next, now, changed: next !== before }];
      }),
    );
    [journal, storeTime] = [result.next, result.now];
    return result.changed;
  }
  const complete = (position: number, step: Step, item?: Item) =>
    change((j) => completed(j, position, step.index, item));
  const unsend = ({ done, sentAt }: Journal) =>
    change((j) => (j.done === done && j.sentAt === sentAt ? { ...j, sentAt: undefined } : j));

  async function send(
    position: number,
    step: Step,
    { request, values }: Resolved,
    turn: HeldTurn,
  ): Promise<void> {
    const mine = await change((j, now) =>
      j.done === position && j.sentAt === undefined ? { ...j, sentAt: now } : j,
    );
    if (!mine) return turn.pass();
    const recorded = step.creates ? sending.contested : !leavesEvidence(step);
    const takeBack = async () => {
      if (recorded) await sendings.end(position, false);
      await unsend(journal);
    };
    if (recorded) {
      const begun = step.creates ? sendings.beginCreating(position) : sendings.begin(position);
      const state = await begun.catch(async (error) => {
        turn.pass();
        await unsend(journal);
        throw error;
      });
      if (state === "done") await complete(position, step);
      // What another host has sent stays in doubt here too.
      if (state !== "mine") return turn.pass();
    }
    if (!(await turn.held())) return takeBack().then(turn.pass);
    sends.set(position, (sends.get(position) ?? 0) + 1);
    try {
      const { item, shown } = await platform.send(context, request);
      const ignored = step.leg.ignored?.(shown, values) ?? [];
      if (ignored.length > 0 && !step.creates) {
        throw new FleetgateError(
          "github-refused",
          `GitHub silently ignored ${ignored.join(", ")}`,
          "Check that both they and the token have access to the repository.",
        );
      }
      written.set(step.index, [...(written.get(step.index) ?? []), ...ignored]);
      await complete(position, step, step.leg === step.op.legs[0] ? item : undefined);
    } catch (error) {
      if (isRefusal(error)) await takeBack();
      throw error;
    }
  }

  /** Looks for a write whose reply never came, until it shows or has had time to. */
  async function settleDoubt(position: number, step: Step, sentAt: number): Promise<void> {
    const end = sentAt + context.config.pace.lag;
    const ours = sends.has(position);
    // In this order, a pause at any point only makes it look further back.
    const githubTime = platform.now();
    await change((j) => j);
    const left = githubTime - (storeTime - sentAt);
    // Another host may have sent it at any time while this one waited for its turn.
    const since = (sending.contested ? Math.min(left, surveyedAt) : left) - LOOK_BACK_MS;
    if (end > storeTime)
      context.emit({ type: "doubt", op: step.action.op, until: clock.now() + end - storeTime });

    for (let pause = FIRST_LOOK_MS; journal.done === position && journal.sentAt === sentAt; pause *= 2) {
      const lastLook = storeTime >= end || (ours && !leavesEvidence(step));
      const seen = await createLook(context, sending, resolver, since)(step, journal.items);
      if (seen.found) {
        if (ours && !written.has(step.index)) written.set(step.index, []);
        await complete(position, step, step.leg === step.op.legs[0] ? seen.item : undefined);
      } else if (!ours && !leavesEvidence(step) && (await sendings.isDone(position))) {
        await complete(position, step);
      } else if (!lastLook) {
        await clock.sleep(Math.min(pause, end - storeTime), context.signal);
        await change((j) => j);
      } else if (leavesEvidence(step)) {
        await unsend(journal);
      } else {
        throw new FleetgateError(
          "unconfirmed",
          `Action ${step.index + 1} (${step.action.op}) may have been sent, and leaves no evidence`,
          "Look on GitHub. Then send what is still missing under a new requestId.",
        );
      }
    }
  }

  return {
    get journal() {
      return journal;
    },
    written,

    async open({ fresh, dryRun }) {
      record = await openJournal(context, sending.requestId);
      const { state } = await recording(record.read());
      if (isBegun(state) && state.digest !== sending.digest) throw reusedId(sending.requestId);
      // Even with a journal here, another host may have gone on since.
      const finished = state?.done === sending.steps.length;
      surveyedAt = platform.now();
      const seen = fresh || finished ? undefined : await survey(context, sending, resolver);
      journal = furthest(state, seen ?? journal);
      if (dryRun) return;
      await recording(record.update((stored) => [furthest(stored, journal), null]));
      await change((j) => j);
    },

    async advance(request) {
      const { done: position, sentAt } = journal;
      const step = sending.steps[position] as Step;
      if (sentAt !== undefined) return settleDoubt(position, step, sentAt);

      const resolved = await resolver.resolve(step, journal.items);
      try {
        const following = sending.steps.slice(position + 1).filter(({ content }) => !content).length;
        await context.pacer.turn(context, { ...request, content: step.content, following }, (turn) =>
          send(position, step, resolved, turn),
        );
        if (!leavesEvidence(step) && sends.has(position) && journal.done > position)
          await sendings.end(position, true);
      } catch (error) {
        if (isFleetgateError(error, "github-failed") && journal.sentAt !== undefined) {
          if ((sends.get(position) ?? 0) < SENDS) return;
          await settleDoubt(position, step, journal.sentAt);
          if (journal.done > position) return;
        } else if (isFleetgateError(error, "github-refused") && step.leg.evidence) {
          // "Already so" arrives as a refusal: a label that is not there, a link that is.
          const seen = await createLook(context, sending, resolver, 0)(step, journal.items);
          if (seen.found) return void (await complete(position, step));
        }
        throw error;
      }
    },
  };
}
