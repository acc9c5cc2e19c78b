// The maintainer knows only what `fleetgate report` tells them. So whatever it leaves untold stalls the night.
import { hasConflict } from "../../lib/sandbox/model/merge-state.ts";
import { opinionsOf } from "../../lib/sandbox/model/reviews.ts";
import { insist } from "./insist.js";
import { labelReady } from "./strangers.js";
import { isOpen, openPulls } from "./world.js";

/** The maintainer's review of a pull request, if they have given one that stands. */
export const opinionOf = (pull) => opinionsOf(pull).find(({ author }) => author === "maintainer");

function closePulls({ repo, issue }) {
  for (const pull of issue.closedBy) repo.close(pull.number);
}

function finishByHand(world, ticket) {
  world.emit("taken", ticket);
  closePulls(ticket);
  ticket.repo.close(ticket.issue.number);
}

function answerHandOff(world, ticket) {
  const { repo, issue } = ticket;
  if (!issue.labels.includes("ready-for-human")) return;
  if (ticket.hard) return finishByHand(world, ticket);
  repo.comment(issue.number, "The first.");
  labelReady(ticket, "ready-for-human");
}

function seeToPull(world, ticket, { kind }) {
  const { repo, issue } = ticket;
  const pull = issue.closedBy.find(isOpen);
  if (!pull || kind === "red-base") return;
  if (ticket.hard === "never met") return finishByHand(world, ticket);
  const opinion = opinionOf(pull)?.state;
  if (opinion === "changes_requested" || (repo.rules.approvals > 0 && opinion !== "approved")) {
    if (repo.rules.approvals > 0) world.strike("required approvals");
    repo.review(pull.number, "approved");
  } else if (world.has("people who merge") && !hasConflict(pull) && !pull.draft) {
    world.strike("people who merge");
    world.emit("taken", ticket);
    repo.merge(pull.number);
  } else if (kind === "landing") labelReady(ticket);
}

function seeTo(world, repo, need) {
  const ticket = world.ticketAt(repo, need.number);
  if (!ticket || !isOpen(ticket.issue)) return;
  world.note(`the maintainer hears of ${ticket.name}: ${need.why}`);
  if (need.kind === "question" || need.kind === "hand-off") answerHandOff(world, ticket);
  else if (need.fix.startsWith("Merge or close #") && need.kind === "guard") closePulls(ticket);
  else if (need.kind === "guard") labelReady(ticket);
  else seeToPull(world, ticket, need);
}

/** Has the maintainer read the report, and do as it says, every `roundMs`. */
export function startMaintainer(world) {
  world.launch(world.desk, "report", async (process) => {
    const { fleet, repos } = process;
    for (;;) {
      await process.sleep(world.size.roundMs);
      if (repos[0] !== world.repos[0].nameWithOwner) continue;
      const askedAt = world.clock.now();
      const report = await insist(process, () => fleet.report({ repos }));
      if (repos[0] !== world.repos[0].nameWithOwner) continue;
      const needs = report.needsYou.map((need) => ({ ...need, repo: world.repos[repos.indexOf(need.repo)] }));
      world.emit("report", needs, askedAt);
      for (const need of needs) seeTo(world, need.repo, need);

      // Their own housekeeping: a pull request with no open Ticket goes.
      for (const repo of world.repos)
        for (const pull of openPulls(repo)) if (!pull.closes.some(isOpen)) repo.close(pull.number);
    }
  });
}
