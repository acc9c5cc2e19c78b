// Hosts, and the processes on them, which can be frozen and killed.
import { createFleet, createMemoryStore } from "../../mod.ts";
import { seeded } from "../support/random.js";
import { createNetwork } from "./network.js";
import { HOUR, MINUTE } from "./sizes.js";
import { LOGINS } from "./world.js";

const TOKEN_LIFE_MS = 7 * MINUTE;
const never = () => new Promise(() => {});

/** Gives the world its `hosts`, the maintainer's own `desk`, and `launch`. */
export function addHosts(world) {
  const { github, clock, random, size, has } = world;
  const send = createNetwork(world);
  const store = has("one shared store") ? createMemoryStore(clock) : undefined;
  world.processes = new Set();

  function createHost(name, login, more) {
    // No such folder is made: see stand-ins/file-store.js.
    const env = { FLEETGATE_STATE_DIR: `/nowhere/${name}`, FLEETGATE_HOST: name, FLEETGATE_SENDER: name };
    const options = { store, env, cwd: "/nowhere", ...size.settings };
    return {
      name,
      login,
      ledger: store ? login : name,
      skew: 0,
      token: github.addToken(login),
      options,
      ...more,
    };
  }

  world.hosts = Array.from({ length: size.hosts + Number(has("one more host")) }, (_, i) =>
    createHost(`host${i}`, LOGINS[has("two identities") ? i % 2 : 0], {
      skew: has("wrong clocks") ? random.pick([HOUR, -HOUR, 1234]) : 0,
    }),
  );
  world.desk = createHost("desk", LOGINS[0], { steady: true });

  /** A frozen process hears nothing until it wakes, and a dead one never does. */
  function createProcess(host, role) {
    const process = { host, name: `${host.name}/${role}`, dead: false, frozenUntil: 0, hinderedAt: 0 };
    async function heard(work) {
      await Promise.allSettled([work]);
      while (!process.dead && clock.now() < process.frozenUntil)
        await clock.sleep(process.frozenUntil - clock.now());
      return process.dead ? never() : work;
    }
    process.repos = [...world.configured];
    process.sleep = (ms, signal) => (process.dead ? never() : heard(clock.sleep(ms, signal)));
    process.token = host.token;
    async function freshToken() {
      process.token = github.addToken(host.login, { lifeMs: TOKEN_LIFE_MS });
      return process.token;
    }
    process.fleet = createFleet({
      ...host.options,
      token: has("expiring tokens") ? freshToken : host.token,
      repo: process.repos[0],
      fetch: (url, init) => (process.dead ? never() : heard(send(process, String(url), init))),
      clock: { now: () => clock.now() + host.skew, sleep: process.sleep, disk: world },
      random: seeded(random.below(2 ** 30)),
      onEvent: (event) => world.emit("event", event, process),
    });
    return process;
  }

  /** Starts `program` in a new process. If that is killed, `restart` starts it again. */
  world.launch = (host, role, program) => {
    const process = createProcess(host, role);
    process.restart = () => world.launch(host, role, program);
    world.processes.add(process);
    // One that has thrown stays on the list, for the operator to restart.
    program(process).then(
      () => world.processes.delete(process),
      (error) => world.emit("thrown", error, process),
    );
  };

  world.kill = (process) => {
    process.dead = true;
    world.emit("halted", process);
    world.processes.delete(process);
  };
}
