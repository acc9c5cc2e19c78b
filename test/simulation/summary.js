import { FAULTS } from "./mix.js";

const sum = (numbers) => numbers.reduce((total, number = 0) => total + (number ?? 0), 0);
const most = (numbers) => numbers.reduce((largest, number) => Math.max(largest, number ?? 0), 0);

/** Each key of the results' `field`, with `combine` of its values. */
function across(results, field, combine) {
  const keys = new Set(results.flatMap((result) => Object.keys(result[field] ?? {})));
  return Object.fromEntries(
    [...keys].map((key) => [key, combine(results.map((result) => result[field]?.[key]))]),
  );
}

/** For each fault, how often it struck and in how many seeds. */
export function strikesOf(results) {
  return Object.fromEntries(
    Object.keys(FAULTS).map((fault) => {
      const counts = results.map(({ struck }) => struck?.[fault]).filter(Boolean);
      return [fault, { times: sum(counts), seeds: counts.length }];
    }),
  );
}

/** The figures of a set of seeds. */
export function summaryOf(results) {
  return {
    seeds: results.length,
    "seeds that broke a promise": results.filter(({ broken }) => broken.length > 0).length,
    ...across(results, "totals", sum),
    "in the busiest hour": across(results, "busiest", most),
    "seconds of CPU": Math.round(sum(results.map(({ seconds }) => seconds))),
    "peak megabytes of a worker": Math.round(most(results.map(({ megabytes }) => megabytes))),
  };
}
