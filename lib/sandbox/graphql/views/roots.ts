import { visibleRepo } from "../../model/access.ts";
import { fullLogin } from "../../model/world.ts";
import { unresolved } from "../errors.ts";
import { issueMutations } from "../mutations/issues.ts";
import { pullMutations } from "../mutations/pulls.ts";
import { reviewMutations } from "../mutations/reviews.ts";
import { findNode, type View } from "../view.ts";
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
export const mutationView: View<unknown> = { ...issueMutations, ...pullMutations, ...reviewMutations };
