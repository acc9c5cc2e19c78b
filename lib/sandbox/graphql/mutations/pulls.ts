import type { MergeMethod, PullRequest } from "../../model/records.ts";
import { disableAutoMerge, enableAutoMerge } from "../../model/writes/merging.ts";
import { createPull, setDraft } from "../../model/writes/pulls.ts";
import { dequeue, enqueue } from "../../model/writes/queueing.ts";
import type { Context, View } from "../view.ts";
import { queueEntryOf } from "../views/pull-request.ts";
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
  enqueuePullRequest: mutation<ChangeInput>(({ pullRequestId, expectedHeadOid }, context) => {
    const pull = nodeOf(context, pullRequestId, "PullRequest");
    enqueue(context, pull, expectedHeadOid);
    return { mergeQueueEntry: queueEntryOf(pull) };
  }),
  dequeuePullRequest: mutation<{ id: string }>(({ id }, context) => {
    const pull = nodeOf(context, id, "PullRequest");
    const mergeQueueEntry = queueEntryOf(pull);
    dequeue(context, pull);
    return { mergeQueueEntry };
  }),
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
