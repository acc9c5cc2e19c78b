/** A fleetgate that a Relay's workflow may install. */
export const PINNED = `git+https://example.com/fleetgate.git#${"a".repeat(40)}`;
