import type { MergeMethod, PullRequest } from "../../model/records.ts";
import { updateItem } from "../../model/writes/issues.ts";
import { disableAutoMerge, enableAutoMerge, mergePull } from "../../model/writes/merging.ts";
import { createPull, setDraft } from "../../model/writes/pulls.ts";
import { dequeue, enqueue } from "../../model/writes/queueing.ts";
import type { Context, View } from "../view.ts";
import { queueEntryOf } from "../views/pull-request.ts";
import { fieldsOf, type IssueInput } from "./issues.ts";
import { mutation, nodeOf } from "./mutation.ts";

interface CreateInput {
  repositoryId: string;
  title: string;
  body?: string | null;
  headRefName: string;
  baseRefName: string;
  draft?: boolean | null;
}

interface ChangeInput extends IssueInput {
  baseRefName?: string | null;
  state?: string | null;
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
  updatePullRequest: changing((context, pull, input) => {
    if (input.baseRefName && input.baseRefName !== pull.base)
      throw new Error("The sandbox does not model a change of base");
    const state = input.state?.toLowerCase() as "open" | "closed" | undefined;
    updateItem(context, pull, { ...fieldsOf(context, pull.repo, input), state });
  }),
  closePullRequest: changing((context, pull) => updateItem(context, pull, { state: "closed" })),
  reopenPullRequest: changing((context, pull) => updateItem(context, pull, { state: "open" })),
  mergePullRequest: changing((context, pull, { mergeMethod, expectedHeadOid }) =>
    mergePull(context, pull, methodOf(mergeMethod), expectedHeadOid ?? undefined),
  ),
  markPullRequestReadyForReview: changing((context, pull) => setDraft(context, pull, false)),
  convertPullRequestToDraft: changing((context, pull) => setDraft(context, pull, true)),
  enablePullRequestAutoMerge: changing((context, pull, { mergeMethod, expectedHeadOid }) =>
    enableAutoMerge(context, pull, methodOf(mergeMethod), expectedHeadOid),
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

function methodOf(name: string | null | undefined): MergeMethod {
  return (name ?? "MERGE").toLowerCase() as MergeMethod;
}

function changing(
  write: (context: Context, pull: PullRequest, input: ChangeInput) => void,
): View<unknown>[string] {
  return mutation<ChangeInput>((input, context) => {
    const pullRequest = nodeOf(context, input.pullRequestId, "PullRequest");
    write(context, pullRequest, input);
    return { pullRequest };
  });
}
