// The "Pause the fleet" box. A person and the fleet often share one login, so an edit's author cannot tell their edits
// apart. Each body that the fleet writes has a new stamp, which also says how the fleet left the box.
import type { StandingIssue } from "../standing-issues.ts";

/** A text as one edit left it. */
export interface Revision {
  readonly id: string;
  readonly text: string;
  /** GitHub's time. */
  readonly at: number;
  /** The editor's canonical login; absent for a deleted account. */
  readonly by: string | undefined;
}

/** An edit by which someone ticked the box, or unticked it. */
export interface Tick extends Omit<Revision, "text"> {
  readonly paused: boolean;
}

const BOX = /^[-*+] \[([ x])\] \*\*Pause the fleet\*\*/im;
const STAMP = /^<!-- fleetgate:stamp:v1:(\w+):(paused|running) -->/m;

/** The box, ticked or not. */
export const boxLine = (paused: boolean): string => `- [${paused ? "x" : " "}] **Pause the fleet**`;

/** The hidden line that marks a body as the fleet's. */
export const stampLine = (stamp: string, paused: boolean): string =>
  `<!-- fleetgate:stamp:v1:${stamp}:${paused ? "paused" : "running"} -->`;

/** Whether the box in `text` is ticked; nothing if it has none. */
export function boxIn(text: string): boolean | undefined {
  const mark = BOX.exec(text)?.[1];
  return mark === undefined ? undefined : mark !== " ";
}

/** Whether the fleet wrote `text`. An edit from a page that was open for long brings back an old stamp. */
function isFleets(text: string, earlier: readonly Revision[]): boolean {
  const [line, , left] = STAMP.exec(text) ?? [];
  if (line === undefined || boxIn(text) !== (left === "paused")) return false;
  return !earlier.some((revision) => revision.text.includes(line));
}

/**
 * The ticks among `revisions` that came after `last`. Both lists are newest first. A tick is found even when the fleet
 * has written over it, as the history keeps it.
 */
export function ticksSince(revisions: readonly Revision[], last: StandingIssue["tick"]): Tick[] {
  const end = revisions.findIndex(({ id, at }) => last && (id === last.id || at < last.at));
  return revisions.slice(0, end < 0 ? undefined : end).flatMap(({ text, ...edit }, i) => {
    const earlier = revisions.slice(i + 1);
    const paused = boxIn(text);
    const before = earlier.map((revision) => boxIn(revision.text)).find((box) => box !== undefined);
    const changed = paused !== undefined && before !== undefined && paused !== before;
    return changed && !isFleets(text, earlier) ? [{ ...edit, paused }] : [];
  });
}
