import type { Issue } from "../tickets/issue.ts";

/** An issue or pull request, as the listing of the latest updates shows it. */
export interface Update extends Pick<Issue, "id" | "repo" | "number" | "open" | "labels" | "assignees"> {
  readonly kind: "issue" | "pull-request";
  /** Text that differs whenever it has been updated. */
  readonly version: string;
}

/** The issues and pull requests that were updated last, newest first. */
export interface Activity {
  readonly updates: readonly Update[];
  /** Whether older ones may have been left out. */
  readonly truncated: boolean;
}

/** The last update that was seen of each number. */
export type Updates = ReadonlyMap<number, Update>;

/** What `activity` adds to `seen`; or nothing, if so much has changed that it may not show all. */
export function newsIn({ updates, truncated }: Activity, seen: Updates): Update[] | undefined {
  const news = updates.filter(({ number, version }) => seen.get(number)?.version !== version);
  return truncated && news.at(-1) === updates.at(-1) ? undefined : news;
}

/** Whether the last that was seen of `number` is that it had closed. */
export const wasClosed = (seen: Updates, number: number | undefined): boolean =>
  seen.get(number as number)?.open === false;
