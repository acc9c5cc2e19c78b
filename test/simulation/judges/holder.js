// 1. A Ticket has one holder, and never starts before its blockers close. An agent whose lease cannot be renewed is
// stopped before anyone may take over.
import { MINUTE } from "../sizes.js";
import { isOpen } from "../world.js";

export function holder(world, breach) {
  const atWork = new Set();
  /** A frozen process can stop nothing, and needs a moment to find out what it has missed. */
  const isFrozen = ({ process }) => process.frozenUntil > world.clock.now() - MINUTE;

  world.on("start", (job) => {
    const { ticket, process } = job;
    if (ticket.issue.blockedBy.some(isOpen)) breach(`${ticket.name} started before its blockers closed`);
    for (const rival of atWork) {
      if (rival.ticket !== ticket || rival.process.dead || rival.signal.aborted) continue;
      if (!isFrozen(rival) && !isFrozen(job))
        breach(`${ticket.name} is worked on by ${process.name} and by ${rival.process.name}`);
    }
    atWork.add(job);
  });
  world.on("end", (job) => atWork.delete(job));
  // Outside a Run, the Claim is over at some moment within the call that hands the work in.
  world.on("pushed", (job) => job.managed || atWork.delete(job));
  world.on("asked", (job) => atWork.delete(job));
  // A person who takes a Ticket away has ended its Claim, whenever the agent hears of that.
  world.on("taken", (ticket) => {
    for (const job of atWork) if (job.ticket === ticket) atWork.delete(job);
  });
}
