import { HOUR_MS } from "../../core/time.ts";
import type { Clock } from "../../shell/ports/clock.ts";
import type { Budget } from "./exchange.ts";

/** GitHub's hourly REST requests, and GraphQL points, for one user. */
export const HOURLY_LIMIT = 5000;

/** Creates a function that spends from hourly allowances, by key. With no `limit`, nothing is ever used. */
export function createBudgets(clock: Clock, limit: number | false): (key: string, points: number) => Budget {
  const budgets = new Map<string, Budget>();
  return (key, points) => {
    const last = budgets.get(key);
    const hour = last && last.resetAt > clock.now() ? last : { used: 0, resetAt: clock.now() + HOUR_MS };
    const used = limit === false ? 0 : hour.used + points;
    const most = limit === false ? HOURLY_LIMIT : limit;
    const budget = { limit: most, used, remaining: Math.max(0, most - used), resetAt: hour.resetAt };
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
