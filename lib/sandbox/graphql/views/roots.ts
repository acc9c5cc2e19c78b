import { canSee, visibleRepo } from "../../model/access.ts";
import type { Entity } from "../../model/records.ts";
import { fullLogin } from "../../model/world.ts";
import { unresolved } from "../errors.ts";
import type { Context, View } from "../view.ts";
import { search } from "./search.ts";

/** The Query root. A returned error is reported at its own path, and leaves a null there. */
export const queryView: View<unknown> = {
  viewer: (_root, _args, { viewer }) => ({ ...viewer, login: fullLogin(viewer) }),
  rateLimit: (_root, _args, { rateLimit }) => rateLimit,
  node: (_root, { id }: { id: string }, context) => findNode(context, id),
  nodes: (_root, { ids }: { ids: string[] }, context) => ids.map((id) => findNode(context, id)),
  repository: (_root, { owner, name }: { owner: string; name: string }, context) =>
    visibleRepo(context, `${owner}/${name}`) ?? unresolved(`a Repository with the name '${owner}/${name}'.`),
  search,
};

/** The Mutation root. */
export const mutationView: View<unknown> = {};

function findNode({ world, viewer }: Context, id: string): Entity | Error {
  const entity = world.nodes.get(id);
  return entity && canSee(viewer, entity) ? entity : unresolved(`a node with the global id of '${id}'`);
}
