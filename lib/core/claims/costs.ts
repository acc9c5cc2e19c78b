/** The write that shows a Claim. */
const TO_CLAIM = 1;
/** A pull request, its merge, and the change that ticks and unlabels its issue. */
const TO_FINISH = 3;

/** The writes that it takes to finish `held` Tickets, and to claim and finish `more`. */
export const writesToFinish = (held: number, more: number): number =>
  held * TO_FINISH + more * (TO_CLAIM + TO_FINISH);
