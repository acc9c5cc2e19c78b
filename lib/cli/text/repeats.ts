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
  let counted = false;
  let filled = false;

  return (event) => {
    if (event.type === "wait") {
      const told = waitsUntil.get(event.rule);
      const isNews = told === undefined || event.until - Math.max(told, event.at) >= LONG_WAIT_MS;
      if (isNews) waitsUntil.set(event.rule, event.until);
      return isNews;
    }
    if (event.type !== "queue") return true;
    const isNews = !counted || (event.full && !filled);
    counted = true;
    filled ||= event.full;
    return isNews;
  };
}
