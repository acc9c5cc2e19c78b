/** Thrown by the check before a write, to call that write off. Whoever passed the check catches it. */
export class NoLongerDue extends Error {}
