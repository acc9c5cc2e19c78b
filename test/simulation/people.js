// What people with access do unasked. Most of it falls while a pull request's checks run, where it does most harm.
import { insist } from "./insist.js";
import { MINUTE, SECOND } from "./sizes.js";
import { labelReady } from "./strangers.js";
import { isOpen } from "./world.js";

const STOPS = {
  closes: ({ repo, issue }) => repo.close(issue.number, "not_planned"),
  relabels(ticket, _, world) {
    const { repo, issue } = ticket;
    for (const label of [...issue.labels]) repo.unlabel(issue.number, label);
    repo.label(issue.number, "needs-info");
    world.later(world.random() * 15 * MINUTE, () => {
      if (isOpen(issue) && issue.labels.includes("needs-info")) labelReady(ticket, "needs-info");
    });
  },
  "drafts the pull request of": ({ repo }, pull) => repo.makeDraft(pull.number),
  "closes the pull request of"(ticket, pull, world) {
    world.emit("rejected", ticket);
    ticket.repo.close(pull.number);
  },
};

function sayStop(world, ticket, pull) {
  const [how, stop] = world.random.pick(Object.entries(STOPS).slice(0, pull ? undefined : 2));
  world.strike("people who say stop", `a person ${how} ${ticket.name}`);
  world.emit("taken", ticket);
  stop(ticket, pull, world);
}

function edit(world, { repo, issue, name }) {
  const text = `edit ${world.clock.now()};`;
  repo.editBody(issue.number, `${issue.body}\n${text}\n`);
  world.emit("edit", issue, text);
  world.strike("people who edit", `a person edits ${name}`);
}

/** What may happen to a pull request after each push by the fleet. */
const MEDDLING = {
  "people who say stop": sayStop,
  reviews(world, ticket, pull) {
    const { repo } = ticket;
    world.strike("reviews", `a person reviews ${ticket.name}`);
    world.emit("reviewed", ticket);
    if (world.random.chance(0.5)) repo.openThread(pull.number, "Why this way?");
    else repo.review(pull.number, "changes_requested", { body: "Rename it." });
  },
  conflicts(world, ticket) {
    if (!ticket.file) return;
    world.strike("conflicts", `a person's commit conflicts with ${ticket.name}`);
    world.emit("round", ticket);
    ticket.repo.push("main", { files: { [ticket.file]: `${world.clock.now()}` } });
  },
  "people who push"(world, ticket, pull) {
    // What is pushed before the work is handed in is part of that work.
    if (ticket.worker) return;
    world.strike("people who push", `a person pushes to ${ticket.name}`);
    world.emit("person-pushed", pull, ticket.repo.push(pull.number));
  },
};

function pause(world) {
  const repo = world.random.pick(world.repos);
  const name = (process) => process.repos[world.repos.indexOf(repo)];
  const command = (role, act) => {
    world.pending++;
    world.launch(world.desk, role, async (process) => {
      await insist(process, () => act(process.fleet, { repo: name(process) }));
      world.pending--;
    });
  };
  command("pause", async (fleet, options) => {
    await fleet.pause({ ...options, reason: "A release" });
    repo.pausedAt = world.clock.now();
    world.strike("pauses", `${repo.name} is paused`);
    world.later(world.random() * 10 * MINUTE, () => {
      repo.pausedAt = undefined;
      command("resume", (fleet, options) => fleet.resume(options));
    });
  });
}

function breakBase(world) {
  const repo = world.random.pick(world.repos);
  const set = (broken) => Object.assign(repo, { broken }).push("main");
  world.strike("a red base", `the base of ${repo.name} is red`);
  set(true);
  world.later(world.random() * 15 * MINUTE, () => set(false));
}

/** Sets people to work. */
export function startPeople(world) {
  const { random, size, later, has } = world;
  const sometime = (act) => later(random() * size.faultyMs, act);

  for (const ticket of world.tickets) {
    if (has("conflicts") && random.chance(2 * size.odds)) ticket.file = `file-${ticket.issue.number}`;
    if (world.rolls("people who edit")) sometime(() => edit(world, ticket));
    if (world.rolls("people who say stop", size.odds / 2))
      sometime(() => isOpen(ticket.issue) && sayStop(world, ticket));
  }
  if (has("pauses")) sometime(() => pause(world));
  if (has("a red base")) sometime(() => breakBase(world));

  world.on("push", ({ pull, by }) => {
    const ticket = pull && by !== "maintainer" && world.ticketOf(pull);
    for (const [fault, meddle] of ticket ? Object.entries(MEDDLING) : []) {
      if (!world.rolls(fault)) continue;
      later(random() * 1.5 * size.checksMs, () => {
        if (isOpen(pull) && isOpen(ticket.issue)) meddle(world, ticket, pull);
      });
    }
  });

  // A merge is followed by the fleet's own edit, which ticks the criteria.
  world.on("merge", (pull) => {
    const ticket = world.ticketOf(pull);
    if (ticket && world.rolls("people who edit", 2 * size.odds))
      later((3 + 3 * random()) * SECOND, () => edit(world, ticket));
  });

  world.on("request", ({ operation = "" }) => {
    if (!/enqueue/i.test(operation) || !world.rolls("a merge queue")) return;
    later(30 * SECOND, () => {
      const repo = world.repos.find(({ queue }) => queue.length > 0);
      repo?.dequeue(repo.queue[0].number);
    });
  });
}
