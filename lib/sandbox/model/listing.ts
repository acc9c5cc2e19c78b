import { hasName } from "../../core/names.ts";
import { sameLogin } from "./access.ts";
import type { Item, Repo } from "./records.ts";
import type { World } from "./world.ts";

/** Which items a listing holds. A missing condition lets everything through. */
export interface Filter {
  type?: Item["type"];
  states?: readonly string[];
  anyLabel?: readonly string[];
  everyLabel?: readonly string[];
  author?: string;
  /** A login, `*` for anyone, or `none`. */
  assignee?: string;
  /** An ISO time that `updatedAt` must have reached. */
  since?: string;
}

/** An order: by rank, then by id. */
export interface Order<T> {
  readonly rank: (entry: T) => number;
  readonly descending: boolean;
}

/** The items that pass a filter, judged on their state and labels as of the world's listing lag. */
export function listItems(world: World, repo: Repo, filter: Filter): Item[] {
  const { type, states, anyLabel, everyLabel, author, assignee, since } = filter;
  const lags =
    world.listingLagMs > 0 && Boolean(states ?? anyLabel ?? everyLabel ?? author ?? assignee ?? since);
  const asOf = lags ? world.clock.now() - world.listingLagMs : Number.POSITIVE_INFINITY;
  const sinceMs = since ? Date.parse(since) : undefined;
  return [...repo.items.values()].filter((item) => {
    if ((type && item.type !== type) || item.createdAt > asOf) return false;
    const { state, labels } = item.past.find(({ until }) => until > asOf) ?? item;
    return (
      (!states || states.includes(state)) &&
      (!anyLabel?.length || anyLabel.some((name) => hasName(labels, name))) &&
      (!everyLabel || everyLabel.every((name) => hasName(labels, name))) &&
      (!author || sameLogin(item.author, author)) &&
      (!assignee || isAssigned(item, assignee)) &&
      (sinceMs === undefined || item.updatedAt >= sinceMs)
    );
  });
}

/** An order of items, from its REST, GraphQL or search spelling. */
export function itemOrder(field: string, direction: string): Order<Item> {
  const descending = direction.toLowerCase() === "desc";
  if (/^updated/i.test(field)) return { rank: (item) => item.updatedAt, descending };
  if (/^comments/i.test(field)) return { rank: (item) => item.comments.length, descending };
  return { rank: (item) => item.createdAt, descending };
}

/** A sorted copy. */
export function sorted<T extends { id: number }>(entries: readonly T[], { rank, descending }: Order<T>): T[] {
  const sign = descending ? -1 : 1;
  return entries.toSorted((a, b) => sign * (rank(a) - rank(b) || a.id - b.id));
}

function isAssigned({ assignees }: Item, wanted: string): boolean {
  if (wanted === "none") return assignees.length === 0;
  return assignees.some((login) => wanted === "*" || sameLogin(login, wanted));
}
