import { numberOf, segmentsOf, slugOf, stemOf } from "./file-names.ts";

/** Finds the paths of a plan's Tickets by what other files call them. */
export interface Catalog {
  byNumber(number: number): readonly string[];
  /** By a path, a file name or a stem. Folders are often stale, so they only settle a tie. */
  byName(written: string): readonly string[];
  /** By a whole title or slug. */
  byWords(text: string): readonly string[];
}

const folded = (text: string): string => text.normalize().toLowerCase();
const wordsOf = (text: string): string => (folded(text).match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
const folderOf = (path: string): string => folded(segmentsOf(path).at(-2) ?? "");

/** Indexes Tickets, so that a look-up takes the same time however many there are. */
export function catalogOf(tickets: readonly { readonly path: string; readonly title: string }[]): Catalog {
  const index = new Map<string, string[]>();
  for (const { path, title } of tickets) {
    const words = [title, slugOf(path)].map(wordsOf).filter(Boolean);
    const keys = [
      `number ${numberOf(path)}`,
      `stem ${folded(stemOf(path))}`,
      ...words.map((w) => `words ${w}`),
    ];
    for (const key of new Set(keys)) {
      if (index.get(key)?.push(path) === undefined) index.set(key, [path]);
    }
  }
  const find = (key: string) => index.get(key) ?? [];
  return {
    byNumber: (number) => find(`number ${number}`),
    byWords: (text) => find(`words ${wordsOf(text)}`),
    byName(written) {
      const named = find(`stem ${folded(stemOf(written))}`);
      const inFolder = named.filter((path) => folderOf(path) === folderOf(written));
      return inFolder.length > 0 ? inFolder : named;
    },
  };
}
