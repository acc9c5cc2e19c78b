// 3. The fleet as a whole keeps the pace, the agents' own calls included, and no write lands twice.
import { DEFAULT_RULES, violations } from "../../support/pace-rules.js";
import { SECOND } from "../sizes.js";
import { isOpen, LOGINS, postsOf } from "../world.js";

/** How long a stop may take to reach every host, and the writes that had already left to arrive. */
const STOP_SPREADS_MS = 8 * SECOND;
const MARKER = /<!-- fleetgate:(stroke:v1:hand-off\S+|guard:\S+)/g;

function judgeRules(writes, breach) {
  const judge = (name, some, rules) => {
    const [first] = violations(some, rules);
    if (first) breach(`a write of ${name} to ${first.path} came ${first.early} ms early`, first.at);
  };
  // The gap holds on each ledger, and the other rules for all hosts of an identity together.
  for (const login of LOGINS) {
    const own = writes.filter(({ host }) => host.login === login);
    judge(login, own, { ...DEFAULT_RULES, gap: 0 });
    for (const ledger of new Set(own.map(({ host }) => host.ledger))) {
      const onLedger = own.filter(({ host }) => host.ledger === ledger);
      judge(ledger, onLedger, DEFAULT_RULES);
    }
  }
}

export function pace(world, breach) {
  const { clock } = world;
  const writes = [];
  const stops = [];
  const texts = new Map();

  world.on("over-limit", breach);
  world.on("request", ({ at, path, write, content, status, login, git }, { host }, { headers }) => {
    if (!git && (headers.has("retry-after") || headers.get("x-ratelimit-remaining") === "0"))
      breach(`${login} reached one of GitHub's limits, at ${path}`);
    // GitHub does not count what it turns away at the door.
    if (!write || status === 401 || status === 307) return;
    writes.push({ at, path, content, host });
    const stop = stops.find((stop) => stop.login === host.login && at < stop.until);
    if (stop) breach(`${host.name} wrote to ${path} ${stop.until - at} ms before a stop ended`);
  });

  /** The processes that GitHub has answered. Until then, one cannot know whose token it has, and so whom to stop. */
  const introduced = new Set();
  world.on(
    "answer",
    ({ operation, status }, process) => operation && status === 200 && introduced.add(process),
  );

  /** When each process first won a push after it had lost one. */
  const wonAgainAt = new Map();
  world.on("request", ({ at, lease, lost }, process) => {
    if (lost) wonAgainAt.set(process, Number.POSITIVE_INFINITY);
    else if (lease && wonAgainAt.get(process) > at) wonAgainAt.set(process, at);
  });

  // A stop binds the whole identity, unless the process that was told had no chance to pass it on.
  world.on("stop", async (process, until) => {
    const toldAt = clock.now();
    if (!introduced.has(process)) return;
    await clock.sleep(STOP_SPREADS_MS);
    // It is passed on by a push, which rivals may beat for a while.
    while (clock.now() < Math.min(until, (wonAgainAt.get(process) ?? 0) + STOP_SPREADS_MS))
      await clock.sleep(SECOND);
    const hindered = process.dead || process.frozenUntil > toldAt || process.hinderedAt >= toldAt;
    if (!hindered) stops.push({ login: process.host.login, until });
  });

  world.on("text", (text, { certain }) => texts.set(text, certain));
  world.on("push", ({ pull }) => {
    const ticket = pull && world.ticketOf(pull);
    if (ticket?.issue.closedBy.some((other) => other !== pull && isOpen(other)))
      breach(`${ticket.name} has two open pull requests`);
  });

  world.on("morning", () => {
    judgeRules(writes, breach);
    const posts = postsOf(world);
    const copiesOf = (text) => posts.filter((post) => post.includes(text)).length;
    for (const marker of posts.flatMap((post) => post.match(MARKER) ?? [])) texts.set(marker, true);
    for (const [text, certain] of texts) {
      const copies = copiesOf(text);
      if (copies > 1 || (certain && copies === 0)) breach(`"${text}" landed ${copies} times`);
    }
  });
}
