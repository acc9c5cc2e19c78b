import { type RefUpdate, swapRefs } from "../../model/writes/refs.ts";
import { ServerFault } from "../errors.ts";
import type { View } from "../view.ts";
import { mutation, nodeOf } from "./mutation.ts";

/** Mutations of refs. As on GitHub, a lost swap cannot be told from a fault of the server. */
export const refMutations: View<unknown> = {
  updateRefs: mutation<{ repositoryId: string; refUpdates: RefUpdate[] }>((input, context) => {
    const repo = nodeOf(context, input.repositoryId, "Repository");
    if (!swapRefs(context, repo, input.refUpdates)) throw new ServerFault();
    return {};
  }),
};
