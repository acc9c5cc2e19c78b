import type { Platform } from "../../shell/ports/platform.ts";
import { actionsReads } from "./actions.ts";
import { candidatesRead } from "./candidates.ts";
import { discussionRead } from "./discussion.ts";
import { checkReads } from "./failed-checks.ts";
import { historyRead, revisionsRead } from "./history.ts";
import { issueChange } from "./issue-changes.ts";
import { activityRead, issueStateReads } from "./issue-state.ts";
import { issueReads } from "./issues.ts";
import { mergeabilityRead } from "./mergeability.ts";
import { outlinesRead } from "./outlines.ts";
import { overlapRead } from "./overlap.ts";
import { pullReads } from "./pulls.ts";
import { presentNamesRead, repositoryRead, upstreamRead } from "./repository.ts";
import { restCalls } from "./rest.ts";
import type { Transport } from "./transport.ts";

/** GitHub as the {@link Platform}. */
export function createPlatform(transport: Transport): Platform {
  const repository = repositoryRead(transport);
  return {
    now: transport.now,
    allowances: transport.allowances,
    viewer: transport.viewer,
    repository,
    upstream: upstreamRead(transport, repository),
    mergeability: mergeabilityRead(transport),
    discussion: discussionRead(transport),
    overlap: overlapRead(transport),
    revisions: revisionsRead(transport),
    candidates: candidatesRead(transport),
    outlines: outlinesRead(transport),
    histories: historyRead(transport),
    presentNames: presentNamesRead(transport),
    activity: activityRead(transport),
    changeIssue: issueChange(transport, repository),
    ...issueStateReads(transport, repository),
    ...actionsReads(transport),
    ...checkReads(transport),
    ...pullReads(transport),
    ...issueReads(transport),
    ...restCalls(transport),
  };
}
