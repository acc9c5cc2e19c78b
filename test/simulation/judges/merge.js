// 4. Only the commit that was checked is merged, only into the base branch, and never after a person has said stop.
import { opinionOf } from "../maintainer.js";
import { SECOND } from "../sizes.js";

/** GitHub has no conditional write, so a stop that falls between the last look and the send is too late. */
const LAST_LOOK_MS = 10 * SECOND;

/** Each stop that stands, and when it was said. */
function stopsOf({ repo, issue }, pull) {
  const opinion = opinionOf(pull);
  const relabelled = issue.labelEvents.findLast(({ label }) => label.name === "needs-info");
  return Object.entries({
    "its issue was closed": issue.closedAt,
    "its issue was relabelled": issue.labels.includes("needs-info") && relabelled.createdAt,
    "changes were requested": opinion?.state === "changes_requested" && opinion.createdAt,
    "the fleet was paused": repo.pausedAt,
  }).filter(([, at]) => at);
}

export function merge(world, breach) {
  const { clock } = world;
  const checked = new Set();
  const byAgents = new Set();
  world.on("checked", (sha) => checked.add(sha));
  world.on("pushed", ({ sha }) => byAgents.add(sha));

  /** GitHub's merge of the base into a checked commit adds nothing that was not checked. */
  function isChecked(repo, sha) {
    const { parents } = repo.history.read(sha);
    return checked.has(sha) || (parents.length === 2 && !byAgents.has(sha) && isChecked(repo, parents[0]));
  }

  /** The fleet has asked for the merge of `pull`, at once or by the queue. */
  function judge(pull, process) {
    const { repo, headSha: sha, number } = pull;
    const ticket = world.ticketOf(pull);
    const wrong = (why) => breach(`${process.name} merged ${repo.name}#${number}, though ${why}`);
    if (pull.base !== repo.defaultBranch) wrong(`it is aimed at ${pull.base}`);
    if (!isChecked(repo, sha)) wrong("its head was never checked");
    if (world.red.has(sha)) wrong("its checks fail");
    const checks = repo.commitChecks.get(sha) ?? [];
    if (!checks.some(({ name, state }) => name === "e2e" && state === "success")) wrong("e2e has not passed");
    if (!ticket) return wrong("it has no Ticket");
    if (process.frozenUntil > clock.now() - LAST_LOOK_MS) return;
    for (const [why, at] of stopsOf(ticket, pull))
      if (at < clock.now() - LAST_LOOK_MS) wrong(`${why} ${clock.now() - at} ms before`);
  }

  world.on("merge", (pull) => world.sender && judge(pull, world.sender));
  const enqueued = new Set();
  world.on("request", ({ write }, process) => {
    for (const pull of write ? world.repos.flatMap(({ queue }) => queue) : []) {
      if (enqueued.has(pull.queueEvents.at(-1))) continue;
      enqueued.add(pull.queueEvents.at(-1));
      world.strike("a merge queue");
      judge(pull, process);
    }
  });
}
