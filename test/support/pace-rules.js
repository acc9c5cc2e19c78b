const HOUR = 3_600_000;

export const DEFAULT_RULES = { gap: 3000, batchGap: 30_000, batchThreshold: 5, hourly: 400 };

/** The earliest moment at which a write may follow `before`, worked out from GitHub's side alone. */
export function earliest(before, content, { gap, batchGap, batchThreshold, hourly }) {
  const contents = before.filter((write) => write.content);
  return Math.max(
    (before.at(-1)?.at ?? -Infinity) + gap,
    (before.at(-hourly)?.at ?? -Infinity) + HOUR,
    content
      ? (contents.at(1 - batchThreshold)?.at ?? -Infinity) + (batchThreshold - 1) * batchGap
      : -Infinity,
  );
}

/** The writes, as the server logged them, that came sooner than the gap, hour or burst rule allows. */
export function violations(writes, rules = DEFAULT_RULES) {
  return writes
    .map(({ at, path, content }, i) => ({
      i,
      at,
      path,
      early: earliest(writes.slice(0, i), content, rules) - at,
    }))
    .filter(({ early }) => early > 0);
}
