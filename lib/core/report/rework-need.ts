import { reworkOf } from "../claims/rework.ts";
import { withStanding } from "../claims/standing.ts";
import { refusalsOf } from "../tickets/reasons.ts";
import { guardNeed, type Wanting } from "./needs.ts";
import type { Moment, Seen } from "./tickets.ts";

/** What a Ticket needs of a person if a Guard keeps every agent from its Rework. It is no Candidate, so no listing shows that. */
export function reworkNeed({ entry, observed }: Seen, moment: Moment): Wanting | undefined {
  const { policy, now, githubNow = now } = moment;
  const rework = reworkOf(entry, observed, policy, moment);
  if (!rework || !observed.subject) return undefined;
  const subject = withStanding(observed.subject, entry, policy, now, rework.kinds);
  const [refusal] = refusalsOf(subject, policy, githubNow);
  return refusal && guardNeed(refusal);
}
