import type { MergeMethod, PullRequest } from "../../model/records.ts";
import { disableAutoMerge, enableAutoMerge } from "../../model/writes/merging.ts";
import { createPull, setDraft } from "../../model/writes/pulls.ts";
import type { Context, View } from "../view.ts";
import { mutation, nodeOf } from "./mutation.ts";

interface CreateInput {
  repositoryId: string;
  title: string;
  body?: string | null;
  headRefName: string;
  baseRefName: string;
  draft?: boolean | null;
}

interface ChangeInput {
  pullRequestId: string;
  mergeMethod?: string | null;
  expectedHeadOid?: string | null;
}

/** Mutations of pull requests. */
export const pullMutations: View<unknown> = {
  createPullRequest: mutation<CreateInput>((input, context) => ({
    pullRequest: createPull(context, nodeOf(context, input.repositoryId, "Repository"), {
      title: input.title,
      body: input.body ?? "",
      head: input.headRefName,
      base: input.baseRefName,
      draft: input.draft ?? false,
    }),
  })),
  markPullRequestReadyForReview: changing((context, pull) => setDraft(context, pull, false)),
  convertPullRequestToDraft: changing((context, pull) => setDraft(context, pull, true)),
  enablePullRequestAutoMerge: changing((context, pull, { mergeMethod, expectedHeadOid }) =>
    enableAutoMerge(context, pull, (mergeMethod ?? "MERGE").toLowerCase() as MergeMethod, expectedHeadOid),
  ),
  disablePullRequestAutoMerge: changing(disableAutoMerge),
};

function changing(
  write: (context: Context, pull: PullRequest, input: ChangeInput) => void,
): View<unknown>[string] {
  return mutation<ChangeInput>((input, context) => {
    const pullRequest = nodeOf(context, input.pullRequestId, "PullRequest");
    write(context, pullRequest, input);
    return { pullRequest };
  });
}
