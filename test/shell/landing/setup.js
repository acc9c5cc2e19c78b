import { MINUTE, setup as withTickets } from "../reconciler/setup.js";

export { HELD, MINUTE, outcomes, SECOND } from "../reconciler/setup.js";

export const CI_MS = 2 * MINUTE;
export const WORK_MS = 5 * MINUTE;

/** The kinds of Rework that a report shows for a Ticket. */
export const kinds = (ticket) => ticket?.rework?.map(({ kind }) => kind);

/**
 * A world with `n` Tickets, a scripted agent, and a check named "test" on every commit of a pull request.
 * `ci` says how that check ends, given the Ticket and how many of its commits came before. With `null` there is none.
 */
export function setup(n = 1, { ci = () => "success", ciMs = CI_MS, rules } = {}) {
  const world = withTickets(n);
  const { clock, github, repo } = world;
  Object.assign(repo.rules, rules);
  const branches = new Map();
  const pullOf = (number) => world.pulls().findLast(({ head }) => branches.get(head) === number);
  /** The Ticket of each start of the agent, and of each run of the check. */
  const starts = [];
  const checked = [];
  let commits = 0;

  repo.onPush = ({ sha, branch, pull }) => {
    if (!pull || !ci) return;
    const number = branches.get(branch);
    const state = ci(number, checked.filter((other) => other === number).length);
    checked.push(number);
    repo.setCheck(sha, "test", "pending");
    clock.sleep(ciMs).then(() => repo.setCheck(sha, "test", state));
  };

  /** Commits for a Ticket, and opens its pull request unless it has one. */
  async function commit({ number, claim, branch }, opening) {
    branches.set(branch, number);
    const pull = pullOf(number);
    const change = { by: "fleet", files: { [`${number}.txt`]: `version ${++commits}` } };
    if (pull?.state === "open") repo.push(pull.number, { ...change, merge: true });
    else {
      repo.push(branch, change);
      await world.open({ claim }, opening);
    }
  }

  /** The options of a Run whose agent takes five minutes, and then does `act`, by default a commit. */
  const agent = (act = (_, done) => done()) => ({
    worktrees: false,
    async work(job) {
      const { number } = job.ticket;
      starts.push(number);
      await clock.sleep(WORK_MS, job.signal);
      return act(job, (opening) => commit({ ...job, number }, opening));
    },
  });

  /** Takes a Ticket with `next` on a new host, commits, and delivers. */
  async function take() {
    const fleet = world.worker();
    const { claim, ticket, rework } = await fleet.next();
    if (!claim) return undefined;
    const [branch] = claim.brief.match(/fleetgate\/\d+[\w-]*/);
    starts.push(ticket.number);
    await clock.advance(WORK_MS);
    await world.run(commit({ ...ticket, claim: claim.id, branch }));
    await fleet.deliver(claim.id);
    return { ...ticket, branch, rework, brief: claim.brief };
  }

  const sent = (pattern) =>
    github.requests.filter(({ write, path, body }) => write && pattern.test(`${path} ${body?.query}`));

  return {
    ...world,
    agent,
    checked,
    pullOf,
    sent,
    starts,
    take,
    /** Lets the check of the last commit finish. */
    afterCi: () => clock.advance(ciMs + MINUTE),
    /** A Run with `--land` on a new host. */
    night: (options, config) => world.finish(world.fleet(config).run({ ...agent(), land: true, ...options })),
    /** What `land` says of the first Ticket. */
    land: async (config) => (await world.worker(config).land()).tickets[0],
    /** The kinds of Rework that `frontier` offers, by Ticket. */
    async reworks() {
      const { frontier } = await world.worker().frontier();
      return Object.fromEntries(frontier.filter(kinds).map((ticket) => [ticket.number, kinds(ticket)]));
    },
    merged: () => [...branches.values()].filter((number) => pullOf(number)?.state === "merged").sort(),
  };
}

/** A world whose only Ticket was delivered through `next` as pull request 2, and has had its check. */
export async function delivered(options) {
  const world = setup(1, options);
  await world.take();
  await world.afterCi();
  return world;
}
