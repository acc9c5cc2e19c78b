import { FleetgateError } from "../errors.ts";
import { BUDGET_MS } from "../pace/budget.ts";
import { DEFAULT_PACE, type PaceRules } from "../pace/ledger.ts";
import { type AnyAction, isContentCreating, type Leg, type Op, type Stroke } from "./op.ts";
import { OPS } from "./ops.ts";

/** One write of a Stroke. */
export interface Step {
  /** The position of its action, from 0. */
  readonly index: number;
  readonly action: AnyAction;
  readonly op: Op;
  readonly leg: Leg;
  readonly each?: string;
  readonly content: boolean;
  /** What this very request makes. */
  readonly creates: Op["creates"];
}

/** What a Stroke asks of the pace. */
export interface StrokePacing {
  /** How many of its actions create content. */
  readonly contentCreating: number;
  readonly writes: number;
  /** Its writes from the first through the last content-creating one, if they make a batch; else 0. */
  readonly batchWrites: number;
  /** The time that the batch spends waiting. */
  readonly pacingMs: number;
  /** The most pacing that a Relay run can afford. */
  readonly budgetMs: number;
  readonly fits: boolean;
}

/** Every write of `actions`, in order. */
export function stepsOf(actions: readonly AnyAction[], ops: Readonly<Record<string, Op>> = OPS): Step[] {
  return actions.flatMap((action, index) => {
    const op = Object.hasOwn(ops, action.op) ? ops[action.op] : undefined;
    if (!op)
      throw new FleetgateError(
        "invalid-input",
        `Action ${index + 1} has the unknown op "${action.op}"`,
        "See the op reference.",
      );
    const entries = (field: string) => (action[field] ?? []) as string[];
    return op.legs.flatMap((leg, position) => {
      const first = position === 0;
      const step = {
        index,
        action,
        op,
        leg,
        content: first && isContentCreating(op),
        creates: first ? op.creates : undefined,
      };
      if (leg.each) return entries(leg.each).map((each) => ({ ...step, each }));
      return leg.when && entries(leg.when).length === 0 ? [] : [step];
    });
  });
}

/**
 * Works out how a Stroke is paced, without sending it.
 *
 * @example
 * const actions = Array(5).fill({ op: "issue_create", title: "Refunds" });
 * strokePacing({ actions }).pacingMs; // 120000
 */
export function strokePacing(
  stroke: Pick<Stroke, "actions">,
  { batchThreshold, batchGap }: Pick<PaceRules, "batchThreshold" | "batchGap"> = DEFAULT_PACE,
  ops: Readonly<Record<string, Op>> = OPS,
): StrokePacing {
  const steps = stepsOf(stroke.actions, ops);
  const contentCreating = steps.filter(({ content }) => content).length;
  const batchWrites =
    contentCreating >= batchThreshold ? steps.findLastIndex(({ content }) => content) + 1 : 0;
  const pacingMs = Math.max(0, batchWrites - 1) * batchGap;
  return {
    contentCreating,
    writes: steps.length,
    batchWrites,
    pacingMs,
    budgetMs: BUDGET_MS,
    fits: pacingMs <= BUDGET_MS,
  };
}
