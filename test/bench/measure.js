export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median milliseconds of `rounds` runs of `work`. */
export async function timed(work, rounds = 1) {
  const samples = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await work();
    samples.push(performance.now() - start);
  }
  return median(samples);
}

/** Runs `work` with something to hang teardowns on, as a tap test would give. */
export async function scoped(work) {
  const teardowns = [];
  try {
    return await work({ teardown: (teardown) => teardowns.push(teardown) });
  } finally {
    for (const teardown of teardowns) await teardown();
  }
}

/** A process's result, if it succeeded. A benchmark of a failure would measure nothing. */
export async function succeeded(ended) {
  const result = await ended;
  if (result.status !== 0) throw new Error(`exit ${result.status}: ${result.stdout}${result.stderr}`);
  return result;
}

export const round = (value, digits = 2) => Number(value.toFixed(digits));

export const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

/** The sandbox's delay: so much for each request, and so much for each GraphQL connection that it resolves. */
export const LATENCY = { requestMs: 50, connectionMs: 2 };

/** The most of the sandbox's `requests` that followed one another, each sent after the last was answered. */
export function roundTrips(requests) {
  let trips = 0;
  let answeredAt = Number.NEGATIVE_INFINITY;
  for (const { at, endedAt } of requests.toSorted((a, b) => a.endedAt - b.endedAt)) {
    if (at < answeredAt) continue;
    trips++;
    answeredAt = endedAt;
  }
  return trips;
}

/** Prints `rows` as a Markdown table, with a column for each key. */
export function printTable(rows) {
  const headings = [...new Set(rows.flatMap(Object.keys))];
  const line = (cells) => `| ${cells.map((cell = "") => cell.toLocaleString("en")).join(" | ")} |`;
  const lines = rows.map((row) => line(headings.map((heading) => row[heading])));
  console.log(["", line(headings), `${"|---".repeat(headings.length)}|`, ...lines].join("\n"));
}

/** A Ticket's body of about 1.7 kB, different for each `n`. */
export function ticketBody(n) {
  const prose = `Order ${n} keeps a **running total** in \`totals.ts\`, as [the notes](https://example.com/${n}) describe. `;
  const criteria = Array.from(
    { length: 6 },
    (_, i) => `- [ ] case ${n}.${i} gives the same total in \`en\` and \`nb\`\n`,
  );
  return `## What to build\n\n${prose.repeat(7)}\n\n${prose.repeat(6)}\n\n\`\`\`ts\ntotal(order${n});\n\`\`\`\n\n## Acceptance criteria\n\n${criteria.join("")}\n## Blocked by\n\n`;
}
