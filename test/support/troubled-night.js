// One Run works through Tickets that meet ordinary trouble, where branches must be up to date.
import { AGENT_MS, CHECKS_MS, createBusyWorld, MINUTE } from "./busy-fleet.js";
import { withRemote } from "./checkout.js";
import { HOUR, times } from "./world.js";

const ATTEMPTS = 3;
const CHECKS_APPEAR_MS = 10_000;
/** People act before the checks have finished, so that no merge comes first. */
const PERSON_MS = 2 * MINUTE;

/** For each trouble, how its Ticket must end and the fewest agent starts that get it there. */
export const TROUBLES = {
  none: { end: "merged", starts: 1 },
  "red once": { end: "merged", starts: 2 },
  conflict: { end: "merged", starts: 2 },
  "changes requested": { end: "merged", starts: 2 },
  thread: { end: "merged", starts: 2 },
  "a person pushes": { end: "open", starts: 1 },
  "always red": { end: "handed off", starts: ATTEMPTS },
  "the agent exits 1": { end: "handed off", starts: ATTEMPTS },
  "verify unmet": { end: "handed off", starts: ATTEMPTS },
};

export const IMPOSSIBLE = Object.keys(TROUBLES).filter((name) => TROUBLES[name].end === "handed off");

/** Forty Tickets: three impossible ones at the head, and a fifth each that go red, conflict and get a review. */
export function fortyTickets(impossible) {
  const fives = times(8, (i) => [
    "red once",
    "none",
    "conflict",
    i % 2 ? "thread" : "changes requested",
    "none",
  ]);
  const spared = [0, 1, 2].map((i) => 5 * i + 1);
  return [...times(3, () => impossible), ...fives.flat().filter((_, i) => !spared.includes(i))];
}

/** Plays `run -j 4 --land --watch` on each of `hosts`, at default settings, until no Ticket is left or `limitMs` is up. */
export async function playNight(
  troubles,
  { realGit = false, limitMs = 24 * HOUR, seed, onEvent = () => {}, hosts = ["night"], costUsd } = {},
) {
  const world = createBusyWorld({ seed });
  const { repo, clock, random } = world;
  const remote = realGit ? withRemote(world).remote : undefined;
  Object.assign(repo.rules, { upToDate: true, checks: ["test"] });
  repo.delays.mergeableMs = 3000;
  const tickets = world.addTickets(troubles.length).map((issue, i) => ({
    issue,
    trouble: troubles[i],
    file: `ticket-${issue.number}.txt`,
    starts: 0,
  }));
  const after = (ms, act) => void clock.sleep(ms).then(act);

  let checkRuns = 0;
  repo.onPush = ({ sha, pull }) => {
    const { trouble, starts } = tickets[pull?.closes[0].number - 1] ?? {};
    const red = trouble === "always red" || (trouble === "red once" && starts === 1);
    if (pull) checkRuns++;
    after(CHECKS_APPEAR_MS, () => repo.setCheck(sha, "test", "pending"));
    after(CHECKS_MS, () => repo.setCheck(sha, "test", red ? "failure" : "success", { log: "1 test failed" }));
  };

  /** What a person does about a new pull request. */
  function meddle({ trouble, file, pull }) {
    if (trouble === "conflict") repo.push("main", { files: { [file]: "A person's change\n" } });
    if (trouble === "changes requested")
      repo.review(pull.number, "changes_requested", { body: "Rename it." });
    if (trouble === "thread") repo.openThread(pull.number, "Why this way?", { path: file });
    if (trouble === "a person pushes") repo.push(pull.number, { files: { [file]: "A person's change\n" } });
  }

  const hostNamed = (name) =>
    world.host({
      env: { ...world.sharedHost().env, FLEETGATE_HOST: name },
      onEvent: (event) => onEvent(event, clock.now()),
    });
  async function work(start, { ticket: { number, title }, claim, branch, signal, reportUsage }) {
    const ticket = tickets[number - 1];
    const { trouble, file, pull } = ticket;
    const files = { [file]: `Version ${++ticket.starts}\n` };
    await clock.sleep(AGENT_MS * (0.75 + random() / 2), signal);
    if (costUsd) reportUsage({ costUsd });
    if (trouble === "the agent exits 1") return 1;
    if (pull && trouble === "thread") return void repo.reply(pull.threads[0], "It is the simplest.", "fleet");
    repo.push(branch, { by: "fleet", files, merge: Boolean(pull) && trouble === "conflict" });
    if (pull) {
      if (trouble === "changes requested") after(PERSON_MS, () => repo.review(pull.number, "approved"));
      return;
    }
    ticket.pull = repo.pullRequest((await start().pr.open({ claim, title, wait: true })).number);
    after(PERSON_MS, () => meddle(ticket));
  }
  const verify = async ({ ticket }) =>
    tickets[ticket.number - 1].trouble === "verify unmet" ? { unmet: [1] } : { met: [1] };

  function endOf({ issue, pull }) {
    if (pull?.state === "merged" && issue.state === "closed") return "merged";
    return issue.labels.includes("ready-for-human") ? "handed off" : "open";
  }

  const began = clock.now();
  const morning = new AbortController();
  let endedEarly = false;
  const runs = hosts.map(hostNamed).map((start) =>
    world
      .drain(start, { jobs: 4, watch: true, work: (job) => work(start, job), verify, signal: morning.signal })
      .finally(() => {
        endedEarly ||= !morning.signal.aborted;
      }),
  );
  async function watch() {
    while (!endedEarly && clock.now() < began + limitMs && tickets.some((ticket) => endOf(ticket) === "open"))
      await clock.sleep(MINUTE);
    morning.abort();
  }
  await clock.run(Promise.all([...runs, watch()]));

  return {
    world,
    remote,
    endedEarly,
    checkRuns,
    hours: (clock.now() - began) / HOUR,
    tickets: tickets.map((ticket) => ({
      trouble: ticket.trouble,
      end: endOf(ticket),
      starts: ticket.starts,
    })),
  };
}

/** What {@link playNight} must find for each Ticket. */
export const bestFor = (troubles) => troubles.map((trouble) => ({ trouble, ...TROUBLES[trouble] }));
