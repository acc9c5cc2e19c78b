/** Whether a comment is one of fleetgate's own notices, which quote criteria but never supply them. */
export function isNotice(body: string): boolean {
  return /^<!-- (?:fleetgate|ticket-runner):(?:guard|notice):/m.test(body);
}

const HAND_OFF = "<!-- fleetgate:notice:hand-off -->";
const OPENING = "This needs a person.";

/** The comment of a Hand-off. `closed` is the pull request that it closed, if it did. */
export function handOffNotice(reason: string, closed?: number): string {
  const why = `Pull request #${closed} was closed to free its place in the queue, and its branch is kept. Reopen it before you give the Ticket back, or the next agent starts afresh.`;
  return [HAND_OFF, OPENING, reason, ...(closed === undefined ? [] : [why])].join("\n\n");
}

/** What a comment asked of a person, if it is that of a Hand-off. */
export function handOffQuestion(body: string): string | undefined {
  if (!body.startsWith(HAND_OFF)) return undefined;
  return body.replace(/^<!-- fleetgate:.*-->/gm, "").trim();
}

/** The reason that a Hand-off was given, if a comment is that of one. */
export function handOffReason(body: string): string | undefined {
  return handOffQuestion(body)?.replace(OPENING, "").trim();
}
