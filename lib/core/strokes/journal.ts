import { DAY_MS } from "../time.ts";
import type { Step } from "./pacing.ts";

/** How long a `requestId` is remembered. */
export const REMEMBERED_MS: number = 7 * DAY_MS;

/** An issue, pull request or comment on GitHub. */
export interface Item {
  readonly repo: string;
  /** For a comment, its issue's. */
  readonly number: number;
  readonly url: string;
  readonly id: number;
  readonly node: string;
}

/** How far a Stroke has come. Its steps are done in order, so one number says which. */
export interface Journal {
  readonly digest: string;
  readonly done: number;
  /** When the next step was sent, while its fate is not known. */
  readonly sentAt?: number;
  /** What each action created or moved, by its position. */
  readonly items: Readonly<Record<string, Item>>;
}

/** What can become of an action. */
export const STATUSES = ["done", "already-done", "failed", "unconfirmed", "not-run"] as const;

/** What became of one action. */
export interface ActionResult {
  readonly op: string;
  readonly status: (typeof STATUSES)[number];
  readonly number?: number;
  readonly url?: string;
  /** What GitHub accepted but silently left out, such as an assignee without access. */
  readonly ignored?: readonly string[];
}

/** The journal once step `position` is known to be done. Whoever learns it first records it. */
export function completed(journal: Journal, position: number, index: number, item?: Item): Journal {
  if (journal.done > position) return journal;
  return {
    digest: journal.digest,
    done: position + 1,
    items: item ? { ...journal.items, [index]: item } : journal.items,
  };
}

/** Whether anything of a Stroke may have reached GitHub. Until then its id is free for other actions. */
export function isBegun(journal: Journal | null): journal is Journal {
  return journal !== null && (journal.done > 0 || journal.sentAt !== undefined);
}

/** Of a stored journal and what GitHub shows, the one that knows more. */
export function furthest(stored: Journal | null, seen: Journal): Journal {
  if (!isBegun(stored)) return seen;
  const behind = stored.digest === seen.digest && stored.done < seen.done;
  return behind ? { ...seen, items: { ...seen.items, ...stored.items } } : stored;
}

/** Each action's status, given the actions that this sender wrote for, and whether it ended in a failure. */
export function statusesOf(
  steps: readonly Step[],
  journal: Journal,
  written: ReadonlySet<number>,
  failed: boolean,
): ActionResult["status"][] {
  const stoppedAt = steps[journal.done]?.index ?? Number.POSITIVE_INFINITY;
  return [...new Set(steps.map(({ index }) => index))].map((index) => {
    if (index < stoppedAt) return written.has(index) ? "done" : "already-done";
    if (index > stoppedAt) return "not-run";
    if (journal.sentAt !== undefined) return "unconfirmed";
    return failed || steps[journal.done - 1]?.index === index ? "failed" : "not-run";
  });
}
