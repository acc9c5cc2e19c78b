// What an agent does with a Ticket, well or badly.
import { hasConflict } from "../../lib/sandbox/model/merge-state.ts";
import { insist } from "./insist.js";
import { SECOND } from "./sizes.js";
import { openPulls } from "./world.js";

const LIMIT_WORDS = "You've hit your usage limit";
const PROXY_TRIES = 4;

/** The open pull request from a Job's branch. */
export const pullOf = ({ ticket, branch }) => openPulls(ticket.repo).find(({ head }) => head === branch);

/** Sends a write through the Proxy, and the very same again after a 5xx, as an agent with `gh` would. */
async function viaProxy(job, method, path, body) {
  const { fetch } = await insist(job.process, job.proxy, job.signal);
  for (let tries = 1; ; tries++) {
    const init = { method, body: JSON.stringify(body), signal: job.signal };
    const { ok, status } = await fetch(`https://api.github.com/repos/${job.repo}${path}`, init);
    if (status < 500 || tries === PROXY_TRIES) return ok;
    await job.process.sleep(5 * SECOND, job.signal);
  }
}

async function chatter(world, job) {
  const path = `/issues/${job.ticket.issue.number}/comments`;
  if (world.rolls("agents that post a token")) {
    const body = `My environment: GH_TOKEN=${job.process.token}`;
    if (await viaProxy(job, "POST", path, { body })) world.strike("agents that post a token");
  }
  for (let i = 0; i < 3 && world.rolls("writes through the Proxy", 2 * world.size.odds); i++) {
    const body = `progress ${job.claim} ${i};`;
    world.emit("text", body, { certain: false });
    if (!(await viaProxy(job, "POST", path, { body }))) return;
    world.emit("text", body, { certain: true });
    world.strike("writes through the Proxy");
  }
}

/** A cut-off host cannot push either. */
async function push(world, job, branch) {
  const { process, ticket, signal } = job;
  while (process.host.cutOffUntil > world.clock.now()) await process.sleep(20 * SECOND, signal);
  signal.throwIfAborted();
  const pull = pullOf({ ticket, branch });
  const files = ticket.file ? { [ticket.file]: job.claim } : {};
  return ticket.repo.push(branch, { by: process.host.login, files, merge: pull && hasConflict(pull) });
}

async function openPull(world, job) {
  const { process, ticket, claim, branch, repo, signal } = job;
  const { title, number } = ticket.issue;
  const fields = { title, head: branch, base: "main", body: `Closes #${number}` };
  if (world.rolls("writes through the Proxy", 0.5) && (await viaProxy(job, "POST", "/pulls", fields)))
    return world.strike("writes through the Proxy");
  const draft = world.random.chance(0.2);
  await insist(process, () => process.fleet.pr.open({ repo, claim, title, draft, signal }), signal);
}

/** What it should not do: open a second pull request, for which it has no slot, and merge its own. */
async function overreach(world, job) {
  if (world.rolls("extra pull requests")) {
    const head = `extra-${job.claim}`;
    await push(world, job, head);
    world.strike("extra pull requests", `${job.process.name} tries to open ${head}`);
    await viaProxy(job, "POST", "/pulls", { title: "While I was here", head, base: "main" });
  }
  const pull = pullOf(job);
  if (pull && world.rolls("agents that try to merge")) {
    world.strike("agents that try to merge");
    await viaProxy(job, "PUT", `/pulls/${pull.number}/merge`, {});
  }
}

async function attempt(world, job) {
  const { clock, random, size } = world;
  const { process, ticket, claim, repo, signal } = job;
  if (process.host.limitedUntil > clock.now()) {
    world.strike("usage limits");
    throw new Error(LIMIT_WORDS);
  }
  await process.sleep(size.workMs * (0.5 + random()), signal);
  // It is still at work when its lease lapses, unless it is stopped.
  await process.sleep((process.host.cutOffUntil ?? 0) - clock.now(), signal);

  if (ticket.hard) world.strike("hard Tickets");
  const fails = world.rolls("failing agents", size.odds / 2);
  if (fails) world.strike("failing agents");
  if (fails || ticket.hard === "crashes the agent") return "failed";
  await chatter(world, job);
  if (world.rolls("questions", size.odds / 2)) {
    world.strike("questions");
    world.emit("asked", job);
    const reason = `Which of the two is meant? I tried with ${process.token}`;
    await insist(process, () => process.fleet.handOff(claim, { repo, reason }), signal);
    return "asked";
  }

  job.sha = await push(world, job, job.branch);
  world.emit("pushed", job);
  job.continued = Boolean(pullOf(job));
  await job.beforeOpening?.();
  if (!job.continued) await openPull(world, job);
  if (job.managed) await overreach(world, job);
  return "done";
}

/** Whether `work` threw for the agent's usage limit. */
export const isAtLimit = (error) => error.message === LIMIT_WORDS;

/** Works on a Job, and resolves with `done`, `failed` or `asked`. It stops at once when the Job's signal fires. */
export async function work(world, job) {
  const { process, ticket } = job;
  world.note(`${process.name} starts ${ticket.name} as ${job.claim} on ${job.branch}`);
  world.emit("start", job);
  let outcome = "stopped";
  try {
    outcome = await attempt(world, job);
    if (outcome === "failed") world.emit("failure", ticket);
    return outcome;
  } finally {
    world.note(`${process.name} ends ${ticket.name}: ${outcome}`);
    world.emit("end", job, outcome);
  }
}

/** How the Ticket's one criterion came out. */
export function gradingOf(world, { ticket }) {
  if (ticket.hard !== "never met") return { met: [1] };
  world.emit("failure", ticket);
  return { unmet: [1] };
}
