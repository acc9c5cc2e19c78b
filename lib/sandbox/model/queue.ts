// Entering and leaving the merge queue, each of which is an event of the timeline.
import type { PullRequest } from "./records.ts";
import type { QueueEvent } from "./review-records.ts";
import { register, type World } from "./world.ts";

/** Puts a pull request at the end of the queue. */
export function enterQueue(world: World, pull: PullRequest, actor: string): QueueEvent {
  pull.repo.queue.push(pull);
  return record(world, pull, { type: "AddedToMergeQueueEvent", reason: null, actor });
}

/** Takes a pull request out of the queue, if it is in it. */
export function leaveQueue(world: World, pull: PullRequest, reason: string, actor: string | null): void {
  if (!isQueued(pull)) return;
  pull.repo.queue.splice(pull.repo.queue.indexOf(pull), 1);
  record(world, pull, { type: "RemovedFromMergeQueueEvent", reason, actor });
}

/** Whether a pull request waits in the queue. */
export function isQueued(pull: PullRequest): boolean {
  return pull.repo.queue.includes(pull);
}

function record(world: World, item: PullRequest, fields: Pick<QueueEvent, "type" | "reason" | "actor">) {
  const event = register<QueueEvent>(world, { ...fields, item, createdAt: world.clock.now() });
  item.queueEvents.push(event);
  return event;
}
