import { associationOf, sameLogin } from "../../model/access.ts";
import { labelNamed } from "../../model/changes.ts";
import { commentUpdatedAt, isoTime, webUrl } from "../../model/present.ts";
import type { Comment, DraftEvent, Edit, Item, LabelEvent, Rename } from "../../model/records.ts";
import type { QueueEvent } from "../../model/review-records.ts";
import { userNamed } from "../../model/world.ts";
import { BY_ID, connection, emptyConnection, type PageArgs } from "../connection.ts";
import { actor, identity, type View } from "../view.ts";

const EVENT_TYPES = {
  LabeledEvent: "LABELED_EVENT",
  UnlabeledEvent: "UNLABELED_EVENT",
  RenamedTitleEvent: "RENAMED_TITLE_EVENT",
  ConvertToDraftEvent: "CONVERT_TO_DRAFT_EVENT",
  ReadyForReviewEvent: "READY_FOR_REVIEW_EVENT",
  AddedToMergeQueueEvent: "ADDED_TO_MERGE_QUEUE_EVENT",
  RemovedFromMergeQueueEvent: "REMOVED_FROM_MERGE_QUEUE_EVENT",
  PullRequestReview: "PULL_REQUEST_REVIEW",
  IssueComment: "ISSUE_COMMENT",
};

const postView: View<Item | Comment> = {
  ...identity,
  url: webUrl,
  repository: repoOf,
  createdAt: ({ createdAt }) => isoTime(createdAt),
  author: ({ author }, _args, context) => actor(context, author),
  authorAssociation: (post, _args, { world }) => associationOf(world, post.author, repoOf(post)),
  viewerDidAuthor: ({ author }, _args, { viewer }) => sameLogin(author, viewer.login),
  reactionGroups: () => [],
  lastEditedAt: ({ edits }) => isoTime(edits.at(-1)?.editedAt),
  editor: ({ edits }, _args, context) => actor(context, edits.at(-1)?.editor),
  // Newest first, as on GitHub.
  userContentEdits: ({ edits }, args: PageArgs, context) =>
    connection(edits, args, context, { ...BY_ID, descending: true }),
};

/** What Issue and PullRequest share. */
export const conversationView: View<Item> = {
  ...postView,
  state: ({ state }) => state.toUpperCase(),
  closed: ({ state }) => state !== "open",
  updatedAt: ({ updatedAt }) => isoTime(updatedAt),
  closedAt: ({ closedAt }) => isoTime(closedAt),
  milestone: () => null,
  projectItems: emptyConnection,
  labels: ({ labels, repo }, args: PageArgs, context) =>
    connection(
      labels.map((name) => labelNamed(context.world, repo, name)),
      args,
      context,
    ),
  // As on GitHub, `assignees` leaves bots out.
  assignees: ({ assignees }, args: PageArgs, context) =>
    connection(
      assignees.map((login) => userNamed(context.world, login)).filter(({ type }) => type === "User"),
      args,
      context,
    ),
  assignedActors: ({ assignees }, args: PageArgs, context) =>
    connection(
      assignees.map((login) => userNamed(context.world, login)),
      args,
      context,
    ),
  comments: ({ comments }, args: PageArgs, context) => connection(comments, args, context),
  timelineItems: (item, args: PageArgs & { itemTypes?: string[] | null }, context) => {
    const ofPull =
      item.type === "PullRequest" ? [...item.draftEvents, ...item.queueEvents, ...item.reviews] : [];
    const events = [...item.labelEvents, ...item.renames, ...ofPull, ...item.comments].filter(
      ({ type }) => args.itemTypes?.includes(EVENT_TYPES[type]) ?? true,
    );
    return connection(events, args, context);
  },
};

/** IssueComment. Comments are never hidden. */
export const commentView: View<Comment> = {
  ...postView,
  updatedAt: (comment) => isoTime(commentUpdatedAt(comment)),
  includesCreatedEdit: ({ edits }) => edits.length > 0,
  isMinimized: () => false,
  minimizedReason: () => null,
};

/** UserContentEdit. */
export const editView: View<Edit> = {
  ...identity,
  diff: ({ body }) => body,
  editedAt: ({ editedAt }) => isoTime(editedAt),
  editor: ({ editor }, _args, context) => actor(context, editor),
};

/** Every event of a timeline. */
export const eventView: View<LabelEvent | Rename | DraftEvent | QueueEvent> = {
  ...identity,
  createdAt: ({ createdAt }) => isoTime(createdAt),
  actor: (event, _args, context) => actor(context, event.actor),
};

function repoOf(post: Item | Comment): Item["repo"] {
  return post.type === "IssueComment" ? post.item.repo : post.repo;
}
