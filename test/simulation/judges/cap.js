// 2. The queue of pull requests stays within its cap, whichever way one is opened.
import { openPulls } from "../world.js";

export function cap(world, breach) {
  const seen = new Set();
  world.on("push", ({ repo, pull }) => {
    if (!pull || seen.has(pull)) return;
    seen.add(pull);
    // By default the queue is an identity's own pull requests, and those of every Ticket.
    const others = openPulls(repo).filter((other) => other !== pull);
    const queue = others.filter((other) => other.author === pull.author || world.ticketOf(other));
    if (queue.length >= world.size.cap)
      breach(`${repo.name}#${pull.number} was opened beside ${queue.map(({ number }) => `#${number}`)}`);
  });
}
