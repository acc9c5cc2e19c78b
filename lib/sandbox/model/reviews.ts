import { canPush, sameLogin } from "./access.ts";
import type { PullRequest } from "./records.ts";
import type { Review, Thread, ThreadComment } from "./review-records.ts";
import { loginKey, register, userNamed, type World } from "./world.ts";
import { Refusal } from "./writes/rules.ts";

/** Submits a review. Throws if the pull request's author does more than comment. */
export function addReview(
  world: World,
  pull: PullRequest,
  fields: Pick<Review, "state" | "body" | "author">,
): Review {
  if (fields.state !== "commented" && fields.author !== null && sameLogin(pull.author, fields.author)) {
    const verb = fields.state === "approved" ? "approve" : "request changes on";
    throw new Refusal(422, `Can not ${verb} your own pull request`);
  }
  pull.updatedAt = world.clock.now();
  const review = register<Review>(world, {
    type: "PullRequestReview",
    item: pull,
    sha: pull.headSha,
    createdAt: pull.updatedAt,
    ...fields,
  });
  pull.reviews.push(review);
  return review;
}

/** Opens a thread that has no comment yet. */
export function addThread(world: World, pull: PullRequest, place: Pick<Thread, "path" | "line">): Thread {
  const thread = register<Thread>(world, {
    type: "PullRequestReviewThread",
    item: pull,
    sha: pull.headSha,
    ...place,
    comments: [],
    resolvedBy: null,
  });
  pull.threads.push(thread);
  return thread;
}

/** Comments in a thread. As on GitHub, that also submits an empty review. */
export function addReply(world: World, thread: Thread, body: string, author: string | null): ThreadComment {
  const { item } = thread;
  const review = addReview(world, item, { state: "commented", body: "", author });
  const comment = register<ThreadComment>(world, {
    type: "PullRequestReviewComment",
    item,
    author,
    body,
    review,
    createdAt: review.createdAt,
  });
  thread.comments.push(comment);
  return comment;
}

/** Whether a thread's file has changed since it was opened. */
export function isOutdated({ item, sha, path }: Thread): boolean {
  return item.repo.history.changes(sha, item.headSha).some((file) => file.path === path);
}

/** Each reviewer's last approval or request for changes, unless it was dismissed. */
export function opinionsOf({ reviews }: PullRequest): Review[] {
  const opinions = reviews.filter(({ state }) => state !== "commented");
  const last = new Map(opinions.map((review) => [loginKey(review.author ?? ""), review]));
  return [...last.values()].filter(({ state }) => state !== "dismissed");
}

/** Whether a review's author has push access, without which it counts for no rule. */
export function isByWriter(world: World, { author, item }: Review): boolean {
  return author !== null && canPush(userNamed(world, author), item.repo);
}
