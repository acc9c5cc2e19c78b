/** `1 Ticket`, `2 Tickets`. */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${n} ${n === 1 ? one : many}`;
}

/** `a`, `a and b`, `a, b and c`; past `most` items, the rest are counted. */
export function listOf(items: readonly string[], most = 8): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** `text`, cut to `most` characters. */
export function clip(text: string, most = 200): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/\p{Surrogate}$/u, "")}…` : text;
}

/** Unix milliseconds as an ISO 8601 time, rounded up to the second. */
export function timeOf(at: number): string {
  return new Date(Math.ceil(at / 1000) * 1000).toISOString().replace(".000", "");
}

/** How often each word occurs, in the order of their first occurrence. */
export function tally(words: readonly string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const word of words) counts[word] = (counts[word] ?? 0) + 1;
  return counts;
}

/** `7 min`, `2.5 min`. */
export function minutes(ms: number): string {
  return `${Number((ms / 60_000).toFixed(1))} min`;
}
