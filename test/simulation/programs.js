// What the hosts run: `run --land --watch`, or a loop of `next` with `land` on a schedule beside it.
import { isOutage } from "../../lib/shell/waiting.ts";
import { isFleetgateError } from "../../mod.ts";
import { gradingOf, isAtLimit, pullOf, work } from "./agent.js";
import { insist } from "./insist.js";
import { MINUTE, SECOND } from "./sizes.js";

/** An error that ends one Job is heard by the judges, unless it only says that the Job was stopped. */
function tell(world, error, { process, signal }) {
  const stopped = signal.aborted || isFleetgateError(error, "claim-lost");
  if (!stopped && !isAtLimit(error)) world.emit("thrown", error, process);
}

/** The work is handed in. */
function letGo({ ticket, process }) {
  if (ticket.worker === process) ticket.worker = undefined;
}

function jobOf(world, process, { repo, ticket, brief, claim, branch, signal, proxy }) {
  const there = world.repos[process.repos.indexOf(repo)];
  const own = world.ticketAt(there, ticket.number);
  return { process, repo, ticket: own, criteria: ticket.criteria, brief, claim, branch, signal, proxy };
}

async function run(world, process) {
  async function agent(given) {
    const job = { ...jobOf(world, process, given), managed: true };
    job.ticket.worker = process;
    try {
      return Number((await work(world, job)) === "failed");
    } catch (error) {
      tell(world, error, job);
      throw error;
    }
  }
  async function verify(given) {
    const job = jobOf(world, process, given);
    const sha = pullOf(job)?.headSha;
    letGo(job);
    await process.sleep(10 * SECOND, job.signal);
    const grading = gradingOf(world, job);
    if (grading.met) world.emit("checked", sha);
    return grading;
  }

  /** A Run that a broken agent has stopped is started again. So is one that says that it has stopped in one repository. */
  async function onEvent({ type, message }) {
    if (type !== "notice" || !message.includes("Tickets failed in a row")) return;
    await process.sleep(2 * MINUTE);
    world.kill(process);
    process.restart();
  }

  const { repos } = process;
  const options = { repos, onEvent, jobs: world.size.jobs, land: true, watch: true, worktrees: false };
  for (;;) {
    // A Run outwaits an outage only once it has started. Until then, whoever starts it tries again.
    const startedAt = world.clock.now();
    const couldNotStart = (error) =>
      isOutage(error) && !error.details.tickets && process.hinderedAt >= startedAt;
    await process.fleet.run({ ...options, work: agent, verify }).then(
      (report) => world.emit("run-ended", report, process),
      (error) => couldNotStart(error) || world.emit("thrown", error, process),
    );
    await process.sleep(2 * MINUTE);
  }
}

async function carry(world, job, claim) {
  const { process } = job;
  const call = (act) => insist(process, act, job.signal);
  const grading = gradingOf(world, job);
  job.beforeOpening = async () => {
    // With no verify, the commit that counts as checked is the one that its agent hands in.
    if (grading.met) world.emit("checked", job.sha);
    await call(() => claim.grade(grading));
  };
  const outcome = await work(world, job).catch((error) => {
    if (!isAtLimit(error)) throw error;
  });
  // A person may have closed the pull request meanwhile.
  const unlessClosed = (error) => (pullOf(job) ? Promise.reject(error) : claim.release());
  if (outcome === "done" && job.continued) await call(() => claim.deliver().catch(unlessClosed));
  if (outcome === "failed" || !outcome) await call(() => claim.release({ failed: outcome === "failed" }));
  if (!outcome) await process.sleep(5 * MINUTE);
}

async function loop(world, process) {
  const { fleet, repos } = process;
  for (;;) {
    const { claim, ticket } = await insist(process, () => fleet.next({ repos, wait: true }));
    const { id, brief, branch, signal } = claim;
    const { repo } = ticket;
    let opened;
    const proxy = async () => (opened ??= await fleet.proxy({ repo, claim: id }));
    const job = jobOf(world, process, { repo, ticket, brief, claim: id, branch, signal, proxy });
    world.strike("loops of next");
    const stop = claim.keepAlive();
    job.ticket.worker = process;
    await carry(world, job, claim).catch((error) => tell(world, error, job));
    letGo(job);
    stop();
  }
}

async function landOnSchedule(world, process) {
  for (;;) {
    await process.sleep(5 * MINUTE);
    for (const repo of process.repos)
      await insist(process, () => process.fleet.land([], { repo })).catch((error) =>
        world.emit("thrown", error, process),
      );
  }
}

/** Switches off each Run but the first host's, and each loop, unless it has a Job. */
export function retireIdleHosts(world) {
  // Someone must be there to take over.
  if (world.hosts[0].cutOffUntil > world.clock.now()) return;
  for (const process of world.processes) {
    const isSpare = /\/(run|loop)$/.test(process.name) && process.host !== world.hosts[0];
    if (isSpare && !world.tickets.some(({ worker }) => worker === process)) world.kill(process);
  }
}

/** Starts every host. */
export function startPrograms(world) {
  for (const [i, host] of world.hosts.entries()) {
    // Every command of the host keeps its pace on the same board, as the commands of a Job do.
    host.options.env.FLEETGATE_PACE_REPO = world.configured[0];
    const programs = i === 1 && world.has("loops of next") ? { loop, land: landOnSchedule } : { run };
    for (const [role, program] of Object.entries(programs))
      world.launch(host, role, (process) => program(world, process));
  }
}
