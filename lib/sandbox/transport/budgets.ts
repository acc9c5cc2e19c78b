import { HOUR_MS } from "../../core/time.ts";
import type { Clock } from "../../shell/ports/clock.ts";
import type { Budget } from "./exchange.ts";

const LIMIT = 5000;

/** Creates a function that spends from hourly allowances, by key. They are reported, not enforced. */
export function createBudgets(clock: Clock): (key: string, points: number) => Budget {
  const budgets = new Map<string, Budget>();
  return (key, points) => {
    const last = budgets.get(key);
    const hour = last && last.resetAt > clock.now() ? last : { used: 0, resetAt: clock.now() + HOUR_MS };
    const used = hour.used + points;
    const budget = { limit: LIMIT, used, remaining: Math.max(0, LIMIT - used), resetAt: hour.resetAt };
    budgets.set(key, budget);
    return budget;
  };
}

/** The headers that report an allowance. */
export function budgetHeaders(resource: string, budget: Budget): Record<string, string> {
  return {
    "x-ratelimit-limit": String(budget.limit),
    "x-ratelimit-used": String(budget.used),
    "x-ratelimit-remaining": String(budget.remaining),
    "x-ratelimit-reset": String(Math.ceil(budget.resetAt / 1000)),
    "x-ratelimit-resource": resource,
  };
}
