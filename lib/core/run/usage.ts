import type { Usage } from "../claims/board.ts";

/** Dollars are kept to a millionth, so that sums show no rounding error. */
const PARTS = 1e6;

function sum(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined && b === undefined ? undefined : Math.round(((a ?? 0) + (b ?? 0)) * PARTS) / PARTS;
}

/** Two reports together. What neither gives stays unknown, which is not zero. */
export const addUsage = (a: Usage | undefined, b: Usage): Usage => ({
  costUsd: sum(a?.costUsd, b.costUsd),
  tokens: sum(a?.tokens, b.tokens),
});
