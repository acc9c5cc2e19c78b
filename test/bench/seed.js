import { seeded } from "../support/random.js";
import { HOUR, READY, REPO, storedValue, storeValue, times } from "../support/world.js";
import { ticketBody } from "./measure.js";

/** Adds Candidates, of which every third is blocked by the one before it. */
export function addCandidates(repo, count) {
  let last;
  return times(count, (i) => {
    const blockedBy = i % 3 === 2 ? [last] : [];
    const body = ticketBody(i) + (i % 3 === 2 ? `- #${last}\n` : "None\n");
    const comments = ["Seen on staging too.", "The fix belongs in `totals.ts`."];
    last = repo.addIssue({ title: `Total order ${i}`, labels: [READY], body, blockedBy, comments }).number;
    return last;
  });
}

/** Adds Tickets that were merged within the last day, and makes them the history of a board that exists. */
export function addHistory({ repo, clock }, count) {
  const random = seeded(count);
  const hex = (digits) => times(digits, () => random.below(16).toString(16)).join("");
  const hosts = times(10, () => hex(8));
  const record = JSON.parse(storedValue(repo, "board"));
  record.state.ended = times(count, (i) => {
    const { number } = repo.addIssue({ body: ticketBody(i), state: "closed" });
    const pull = repo.addPullRequest({ head: `done-${number}`, body: `Closes #${number}`, state: "merged" });
    return {
      repo: REPO,
      number,
      claim: `${number}-${hex(12)}`,
      outcome: "merged",
      at: Math.round(clock.now() - 23 * HOUR * (1 - i / count)),
      host: hosts[random.below(hosts.length)],
      workedMs: random.below(HOUR),
      usage: { costUsd: random.below(500) / 100, tokens: random.below(1_000_000) },
      pull: pull.number,
    };
  });
  storeValue(repo, "board", JSON.stringify(record));
}
