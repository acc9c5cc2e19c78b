import { tally } from "../words.ts";

/** What ties an issue to the file that it was published from. Each part is a short hash. */
export interface Origin {
  readonly folder: string;
  readonly name: string;
  readonly text: string;
}

/** The length of each part of an {@link Origin}. */
export const ORIGIN_LENGTH = 12;

/** `body`, with its origin where GitHub does not show it. */
export function withOrigin(body: string, { folder, name, text }: Origin): string {
  return `${body.trimEnd()}\n\n<!-- fleetgate:plan:v1:${folder}:${name}:${text} -->`;
}

/** The origin of a published issue. */
export function originIn(body: string): Origin | undefined {
  const [, folder, name = "", text = ""] =
    [...body.matchAll(/<!-- fleetgate:plan:v1:(\w+):(\w+):(\w+) -->/g)].at(-1) ?? [];
  return folder ? { folder, name, text } : undefined;
}

/**
 * For each of `files`, the one of `published` that came from it. A file is known by its name, or if renamed by its
 * text. Another folder is this plan, moved or copied, if most of what it published is here word for word,
 * and it has no other `spec`.
 */
export function matchOrigins<T extends { readonly origin: Origin }>(
  files: readonly Origin[],
  published: readonly T[],
  spec?: Origin,
): (T | undefined)[] {
  const texts = new Set(files.map(({ text }) => text));
  const sizes = tally(published.map(({ origin }) => origin.folder));
  const shared = tally(
    published.filter(({ origin }) => texts.has(origin.text)).map(({ origin }) => origin.folder),
  );
  const rivals = published.filter(({ origin }) => origin.name === spec?.name && origin.text !== spec.text);
  const isCopy = (folder: string) =>
    2 * (shared[folder] ?? 0) > (sizes[folder] ?? 0) &&
    !rivals.some(({ origin }) => origin.folder === folder);
  const ours = published.filter(({ origin: { folder } }) => folder === files[0]?.folder || isCopy(folder));

  const names = new Set(files.map(({ name }) => name));
  const byName = new Map(ours.map((issue) => [issue.origin.name, issue]));
  const renamed = new Map(
    ours.filter(({ origin }) => !names.has(origin.name)).map((issue) => [issue.origin.text, issue]),
  );
  return files.map(({ name, text }) => {
    const match = byName.get(name) ?? renamed.get(text);
    if (match && match === renamed.get(text)) renamed.delete(text);
    return match;
  });
}
