import { LONGEST_REFERENCE } from "../strokes/marker.ts";
import { MAX_TEXT } from "../strokes/op.ts";
import type { Finding } from "../tickets/check.ts";
import { MAX_PLAN_BODY, type PlanFile } from "./plan.ts";

/** Each of GitHub's limits: the reason, what is counted, the most allowed, and the fix. */
const LIMITS = {
  title: ["too-long", "characters in its title", MAX_TEXT.title, "Shorten the title."],
  body: [
    "too-long",
    "characters in its body",
    MAX_PLAN_BODY,
    "Split the file, or move detail to a document.",
  ],
  blockers: ["too-many", "blockers", 50, "Leave out those that another blocker already waits for."],
  tickets: ["too-many", "unfinished Tickets", 100, "Split the plan into folders, each with its own Spec."],
} as const;

/** The finding for a `size` over one of GitHub's limits, if it is. */
export function overLimit(limit: keyof typeof LIMITS, size: number): Finding[] {
  const [reason, what, most, fix] = LIMITS[limit];
  return size > most ? [{ reason, line: 1, detail: `it has ${size} ${what}, and ${most} fit`, fix }] : [];
}

/** The findings for a title or a body that may not fit once its mentions are filled in. */
export function tooLong(title: string, body: PlanFile["body"]): Finding[] {
  const sizes = body.map((piece) =>
    typeof piece === "string" ? piece.length : Math.max(LONGEST_REFERENCE, piece.text.length),
  );
  const size = sizes.reduce((sum, each) => sum + each, 0);
  return [...overLimit("title", title.length), ...overLimit("body", size)];
}
