import { type GraphQLOutputType, getNamedType } from "graphql";
import { canSee, type Visit } from "../model/access.ts";
import { type Order, sorted } from "../model/listing.ts";
import type { Entity } from "../model/records.ts";
import { typedError } from "./errors.ts";

/** The arguments every connection takes. */
export interface PageArgs {
  first?: number | null;
  last?: number | null;
  after?: string | null;
  before?: string | null;
}

/** Oldest first. */
export const BY_ID: Order<Entity> = { rank: () => 0, descending: false };

/** Whether a field of this type is a connection. */
export function isConnection(type: GraphQLOutputType): boolean {
  return getNamedType(type).name.endsWith("Connection");
}

/**
 * One page of entities; those the viewer cannot read are null. A cursor holds a place in the order, not an
 * offset, so it survives inserts and removals.
 */
export function connection<T extends Entity>(
  entities: readonly T[],
  args: PageArgs,
  { viewer }: Visit,
  order: Order<T> = BY_ID,
): object {
  return pageOf(sorted(entities, order), args, order, (entity) => (canSee(viewer, entity) ? entity : null));
}

/** One page of values that have no ids, in the order given. An Error among them is reported in its place. */
export function listConnection(values: readonly object[], args: PageArgs): object {
  const numbered = values.map((value, id) => ({ id, value }));
  return pageOf(numbered, args, { rank: () => 0, descending: false }, ({ value }) => value);
}

function pageOf<T extends { id: number }>(
  all: readonly T[],
  args: PageArgs,
  order: Order<T>,
  shown: (entity: T) => object | null,
): object {
  const countBefore = (cursor: string, inclusive: boolean) => {
    const [rank, id] = readCursor(cursor);
    const index = all.findIndex((entity) => {
      const beyond = (order.rank(entity) - rank || entity.id - id) * (order.descending ? -1 : 1);
      return inclusive ? beyond > 0 : beyond >= 0;
    });
    return index < 0 ? all.length : index;
  };
  let start = args.after ? countBefore(args.after, true) : 0;
  let end = args.before ? countBefore(args.before, false) : all.length;
  if (args.first) end = Math.min(end, start + args.first);
  if (args.last) start = Math.max(start, end - args.last);

  const page = all.slice(start, end);
  const cursorOf = (entity?: T) => (entity ? btoa(`cursor:${order.rank(entity)}:${entity.id}`) : null);
  return {
    totalCount: all.length,
    nodes: () => page.map(shown),
    edges: () => page.map((entity) => ({ node: shown(entity), cursor: cursorOf(entity) })),
    pageInfo: {
      hasNextPage: end < all.length,
      hasPreviousPage: start > 0,
      startCursor: () => cursorOf(page[0]),
      endCursor: () => cursorOf(page.at(-1)),
    },
  };
}

/** Resolves a connection that the sandbox keeps nothing in. */
export function emptyConnection(_source: unknown, args: PageArgs, visit: Visit): object {
  return connection([], args, visit);
}

function readCursor(cursor: string): [rank: number, id: number] {
  const [, rank, id] = /^cursor:(-?[\d.]+):(\d+)$/.exec(decode(cursor)) ?? [];
  if (!id)
    throw typedError("INVALID_CURSOR_ARGUMENTS", `\`${cursor}\` does not appear to be a valid cursor.`);
  return [Number(rank), Number(id)];
}

function decode(base64: string): string {
  try {
    return atob(base64);
  } catch {
    return "";
  }
}
