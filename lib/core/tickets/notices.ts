/** Whether a comment is one of fleetgate's own notices, which quote criteria but never supply them. */
export function isNotice(body: string): boolean {
  return /^<!-- (?:fleetgate|ticket-runner):(?:guard|notice):/m.test(body);
}

/** The comment of a Hand-off. */
export function handOffNotice(reason: string): string {
  return `<!-- fleetgate:notice:hand-off -->\n\nThis needs a person.\n\n${reason}`;
}
