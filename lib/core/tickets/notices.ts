/** Whether a comment is one of fleetgate's own notices, which quote criteria but never supply them. */
export function isNotice(body: string): boolean {
  return /^<!-- (?:fleetgate|ticket-runner):(?:guard|notice):/m.test(body);
}

const HAND_OFF = "<!-- fleetgate:notice:hand-off -->";

/** The comment of a Hand-off. */
export function handOffNotice(reason: string): string {
  return `${HAND_OFF}\n\nThis needs a person.\n\n${reason}`;
}

/** What a comment asked of a person, if it is that of a Hand-off. */
export function handOffQuestion(body: string): string | undefined {
  if (!body.startsWith(HAND_OFF)) return undefined;
  return body.replace(/^<!-- fleetgate:.*-->/gm, "").trim();
}
