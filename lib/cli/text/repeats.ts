import type { FleetEvent } from "../../../mod.ts";
import { MINUTE_MS } from "../../core/time.ts";

/** A shorter wait is the pace's ordinary work. */
const LONG_WAIT_MS = MINUTE_MS;

/**
 * Says whether an event is news to the reader of a Run's log. A short wait is news once for each rule, and a long one
 * once however many Jobs it holds. The queue is news at its first count, and when it first fills.
 */
export function createNewsFilter(): (event: FleetEvent) => boolean {
  const waitsUntil = new Map<string, number>();
  /** Whether each repository's queue has been full, once it has been counted. */
  const filled = new Map<string | undefined, boolean>();

  return (event) => {
    if (event.type === "wait") {
      const told = waitsUntil.get(event.rule);
      const isNews = told === undefined || event.until - Math.max(told, event.at) >= LONG_WAIT_MS;
      if (isNews) waitsUntil.set(event.rule, event.until);
      return isNews;
    }
    if (event.type !== "queue") return true;
    const wasFull = filled.get(event.repo);
    filled.set(event.repo, wasFull || event.full);
    return wasFull === undefined || (event.full && !wasFull);
  };
}
