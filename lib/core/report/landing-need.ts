import { isDelivered, isLeased } from "../claims/board.ts";
import { chooseLanding } from "../claims/landing.ts";
import { reviewOf } from "../claims/rework.ts";
import type { Wanting } from "./needs.ts";
import { type Moment, outcomeFor, type Seen } from "./tickets.ts";

/** What a delivered Ticket's pull request needs of a person. Nothing while an agent, a check or a Run will move it on. */
export function landingNeed(seen: Seen, moment: Moment): Wanting | undefined {
  const { entry, observed } = seen;
  const { policy, now } = moment;
  const pull = observed.mergeability;
  if (!isLeased(entry) || !isDelivered(entry.lease) || !pull || !observed.pull) return undefined;
  if (outcomeFor(seen, moment).outcome !== "delivered") return undefined;

  const ref = `#${observed.pull.number}`;
  const land = `fleetgate land ${entry.number}`;
  const { checked, checks, since, trusted } = reviewOf(entry.lease, pull, policy, moment);
  const choice = chooseLanding(entry, pull, policy, { ...moment, rework: undefined });
  const review = { kind: "review", why: `pull request ${ref} waits for a review` } as const;
  if (entry.lease.fork)
    return { ...review, fix: `Wait for the maintainers of ${entry.repo}, or ask them on ${ref}.` };
  const unasked = checked.land
    ? undefined
    : { ...review, fix: `Review ${ref}, then merge it or run: ${land}` };
  if (choice.type !== "wait") {
    const isLeft = now >= since + policy.landTimeoutMs;
    const left = {
      kind: "landing",
      why: `no Run is landing pull request ${ref}`,
      fix: `Run: ${land}`,
    } as const;
    return unasked ?? (isLeft ? left : undefined);
  }

  // Without its timeout, a landing gives up only where no wait could help.
  const patient = { ...policy, landTimeoutMs: Number.POSITIVE_INFINITY };
  const hope = chooseLanding(entry, pull, patient, { ...moment, rework: undefined });
  const stuck = { kind: "landing", why: `pull request ${ref} is not merged: ${choice.why}` } as const;
  if (hope.type === "wait" && hope.until === undefined) {
    const again = `label #${entry.number} ${policy.labels["ready-for-agent"]} for another round`;
    const objected = trusted.some(({ kind }) => kind === "changes");
    const byHand = objected ? `Review ${ref} again, and approve it` : `Merge or close ${ref} yourself`;
    return { ...stuck, fix: `${byHand}, or ${again}.` };
  }
  if (checks?.state === "red-base")
    return { ...stuck, kind: "red-base", fix: `Make the checks of ${pull.base} pass, then run: ${land}` };
  const passed = checks?.state === "success" || checks?.state === "none";
  if (passed && pull.needsApproval)
    return { ...review, fix: `Approve ${ref}, then merge it or run: ${land}` };
  if (passed && pull.merge === "blocked" && pull.queue === "none")
    return { ...stuck, fix: `Meet the rule that GitHub names on ${ref}, then run: ${land}` };
  const late = { ...stuck, fix: `See on ${ref} what holds it up, then run: ${land}` };
  return unasked ?? (choice.until === undefined ? late : undefined);
}
