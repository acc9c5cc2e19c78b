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

/** How often each word occurs, in the order of their first occurrence. */
export function tally(words: readonly string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const word of words) counts[word] = (counts[word] ?? 0) + 1;
  return counts;
}

/** GitHub may return a text with other line ends, or trimmed. */
export function sameText(a: string | null | undefined, b: string): boolean {
  const plain = (text: string) => text.replaceAll("\r\n", "\n").trim();
  return plain(a ?? "") === plain(b);
}

/** `["2 blocked", "1 spec"]`. */
export function countsOf(counts: Readonly<Record<string, number>>): string[] {
  return Object.entries(counts).map(([word, n]) => `${n} ${word}`);
}

/** Those of `notes` that apply, with commas between. */
export function notesOf(...notes: (string | false | 0 | undefined)[]): string {
  return notes.filter(Boolean).join(", ");
}
