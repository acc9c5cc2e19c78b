import { canSee, type Visit } from "../model/access.ts";
import type { Entity, User } from "../model/records.ts";
import { nodeId, userNamed } from "../model/world.ts";
import type { LoggedRequest } from "../transport/exchange.ts";
import { unresolved } from "./errors.ts";

/** What every resolver of one operation shares. */
export interface Context extends Visit {
  readonly request: LoggedRequest;
  readonly rateLimit: object;
}

/**
 * The resolvers of one GraphQL type. Each declares the arguments it reads, which the schema has checked.
 * A field with no resolver is read from the record.
 */
export type View<T> = Readonly<Record<string, (source: T, args: never, context: Context) => unknown>>;

/** The ids that every entity has. */
export const identity: View<Entity> = {
  id: nodeId,
  fullDatabaseId: ({ id }) => String(id),
};

/** The account behind a login, or null if it was deleted. */
export function actor({ world }: Visit, login: string | null | undefined): User | null {
  return login == null ? null : userNamed(world, login);
}

/** The entity with a node id, or the error to report if it is absent or hidden. */
export function findNode({ world, viewer }: Context, id: string): Entity | Error {
  const entity = world.nodes.get(id);
  return entity && canSee(viewer, entity) ? entity : unresolved(`a node with the global id of '${id}'`);
}
