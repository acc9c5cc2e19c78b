import type { Remark, Thread } from "../../core/claims/evidence.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { AUTHORED, type AuthoredNode, authorOf } from "./nodes.ts";
import { nodesOf, PAGE, type Page } from "./paging.ts";
import { listOfPull } from "./pull-lists.ts";
import type { Transport } from "./transport.ts";

const REMARK = `url body ${AUTHORED}`;
type RemarkNode = AuthoredNode & { url: string; body: string };
type ReviewNode = RemarkNode & { state: string };

const THREAD = `isResolved isOutdated path line originalLine
  comments(first: ${PAGE}) { nodes { fullDatabaseId state ${REMARK} } }`;
interface ThreadNode {
  isResolved: boolean;
  isOutdated: boolean;
  path: string;
  line: number | null;
  originalLine: number | null;
  comments: Page<ReviewNode & { fullDatabaseId: string }>;
}

const remarkOf = (node: RemarkNode): Remark => ({ author: authorOf(node), body: node.body, url: node.url });

/** A pending review is a draft, which shows when its author shares the fleet's login. */
const stands = ({ state }: ReviewNode) => state !== "PENDING" && state !== "DISMISSED";

function threadOf({ path, line, originalLine, isOutdated, comments }: ThreadNode): Thread {
  const said = nodesOf(comments).filter(stands);
  return {
    path,
    line: line ?? originalLine ?? undefined,
    outdated: isOutdated,
    replyTo: said[0]?.fullDatabaseId ?? "",
    comments: said.map(remarkOf),
  };
}

/** The Platform's read of what has been said on a pull request. */
export function discussionRead(transport: Transport): Platform["discussion"] {
  return async (call, repo, number) => {
    const list = <Node>(operation: string, field: string, selection: string) =>
      listOfPull<Node>(transport, call, { repo, number }, { operation, field, selection });
    const [reviews, comments, threads] = await Promise.all([
      list<ReviewNode>("Reviews", "reviews", `state ${REMARK}`),
      list<RemarkNode>("PullComments", "comments", REMARK),
      list<ThreadNode>("Threads", "reviewThreads", THREAD),
    ]);
    return {
      reviews: reviews
        .filter(stands)
        .map((node) => ({ ...remarkOf(node), requestsChanges: node.state === "CHANGES_REQUESTED" })),
      comments: comments.map(remarkOf),
      threads: threads.filter(({ isResolved }) => !isResolved).map(threadOf),
    };
  };
}
