// 7. Whatever needs a person is told to them, with its reason and a fix.
import { opinionOf } from "../maintainer.js";
import { HOUR, MINUTE } from "../sizes.js";
import { isOpen } from "../world.js";

/** Listings lag, and a Hand-off takes a few writes. */
const SHOWS_MS = MINUTE;
/** By then every lease has lapsed, and a pull request that nothing has touched is waiting for someone. */
const STALLED_MS = 3 * HOUR;

/** Why, by GitHub's state alone, a Ticket has needed a person since before `at`. */
function needOf({ repo, issue }, at) {
  if (!isOpen(issue)) return undefined;
  if (issue.labels.includes("ready-for-human")) return issue.updatedAt < at - SHOWS_MS && "is handed off";
  const pull = issue.closedBy.find(isOpen);
  if (!pull || Math.max(pull.updatedAt, issue.updatedAt) > at - STALLED_MS) return undefined;
  const opinion = opinionOf(pull)?.state;
  if (opinion === "changes_requested") return "waits for its reviewer";
  if (repo.rules.approvals > 0 && opinion !== "approved") return "waits for an approval";
  return "has a pull request that nothing moves";
}

export function told(world, breach) {
  world.on("report", (needs, askedAt) => {
    const isTold = ({ repo, number }) => needs.some((need) => need.repo === repo && need.number === number);
    for (const { number, why, fix } of needs) if (!why || !fix) breach(`#${number} has no reason or no fix`);
    if (!isTold(world.vague)) breach("the report omits the issue that has no criteria");
    for (const ticket of world.tickets) {
      const need = needOf(ticket, askedAt);
      if (need && !isTold(ticket.issue)) breach(`the report omits ${ticket.name}, which ${need}`);
    }
  });

  world.on("morning", () => {
    for (const { name, issue } of world.tickets) {
      const handOffs = issue.labelEvents.filter(
        ({ type, label }) => type === "LabeledEvent" && label.name === "ready-for-human",
      );
      const notices = issue.comments.filter(({ body }) => body.includes("hand-off"));
      if (notices.length < handOffs.length) breach(`${name} was handed off with no comment that says why`);
    }
  });
}
