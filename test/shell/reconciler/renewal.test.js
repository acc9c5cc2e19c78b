import { rmSync, writeFileSync } from "node:fs";
import t from "tap";
import { HOUR, scratch } from "../../support/world.js";
import { exceptions, HELD, MINUTE, outcomes, SECOND, setup, untilStopped } from "./setup.js";

/** Each gives a host's options, and a `strike` that gets in the way of its renewals. */
const OUTAGES = {
  "no network": (world) => cutOff(world, () => Promise.reject(new TypeError("fetch failed"))),
  "an expired token"({ github }) {
    const token = github.addToken("fleet");
    return { options: { token }, strike: () => github.revokeToken(token) };
  },
  "an unusable state folder"() {
    const folder = scratch();
    function strike() {
      rmSync(folder, { recursive: true });
      writeFileSync(folder, "");
    }
    return { options: { env: { FLEETGATE_STATE_DIR: folder } }, strike };
  },
};

function cutOff({ github }, instead) {
  let down = false;
  return {
    options: { fetch: (url, init) => (down ? instead(init) : github.fetch(url, init)) },
    strike: () => (down = true),
    mend: () => (down = false),
  };
}

/** Each takes the Ticket and keeps it, and returns the signal that tells its agent to stop. */
const HOLDERS = {
  "a Run": (fleet) =>
    new Promise((resolve) => {
      function work(job) {
        resolve(job.signal);
        return untilStopped(job);
      }
      // How a Run that cannot reach GitHub ends is not what these tests are about.
      fleet.run({ work }).catch(() => {});
    }),
  async keepAlive(fleet) {
    const { claim } = await fleet.next();
    claim.keepAlive();
    return claim.signal;
  },
};

const isFailedRenewal = ({ type, cause }) => type === "retry" && /could not be renewed/.test(cause);

/** Lets an outage begin after `ms`, and tells how things stand a second before the lease lapses. */
async function beforeLapse(hold, outage, ms) {
  const world = setup();
  const { options, strike } = outage(world);
  const signal = await world.finish(hold(world.fleet(options)));
  await world.clock.advance(ms);
  strike();
  const remaining = async () => (await world.worker().status()).tickets[0]?.remainingMs;
  await world.clock.advance((await remaining()) - SECOND);
  const renewed = !signal.aborted && (await remaining()) > SECOND;
  return {
    renewed,
    stopped: signal.reason?.code ?? "still at work",
    reported: world.events.some(isFailedRenewal),
  };
}

const ONSETS = [SECOND, 4 * MINUTE, 5.5 * MINUTE, 9 * MINUTE, 41 * MINUTE];

for (const [holder, hold] of Object.entries(HOLDERS)) {
  for (const [what, outage] of Object.entries(OUTAGES)) {
    t.test(`${holder} with ${what} renews, or says so and stops its agent in time`, async (t) => {
      async function trial(ms) {
        const { renewed, stopped, reported } = await beforeLapse(hold, outage, ms);
        if (renewed || (stopped === "claim-lost" && reported)) return "safe";
        return `${stopped}, ${reported ? "reported" : "in silence"}`;
      }
      t.strictSame(await exceptions(ONSETS, "safe", trial), {});
    });
  }

  t.test(`${holder} stops its agent in time while a renewal is never answered`, async (t) => {
    const silence = (world) => cutOff(world, () => new Promise(() => {}));
    const trial = async (ms) => (await beforeLapse(hold, silence, ms)).stopped;
    t.strictSame(await exceptions(ONSETS, "claim-lost", trial), {});
  });
}

t.test("a short outage costs a Run nothing", async (t) => {
  async function trial(ms) {
    const world = setup();
    const { options, strike, mend } = OUTAGES["no network"](world);
    async function work(job) {
      await world.clock.sleep(ms);
      strike();
      await world.clock.sleep(3 * MINUTE);
      mend();
      await world.clock.sleep(20 * MINUTE, job.signal);
      await world.open(job);
    }
    return outcomes(await world.finish(world.fleet(options).run({ work })))[1];
  }
  t.strictSame(await exceptions(ONSETS.slice(0, -1), "delivered", trial), {});
});

/** Keeps a Claim alive, shortens it after `ms`, and lets a rival try for the Ticket for an hour. */
async function shortened(ms, shorten) {
  const world = setup();
  const { claim } = await world.worker().next();
  claim.keepAlive();
  await world.clock.advance(ms);
  await world.finish(shorten(claim, world));
  const rival = world.worker();
  for (let waited = 0; waited < HOUR; waited += 5.5 * MINUTE) {
    await world.clock.advance(5.5 * MINUTE);
    if ((await rival.next()).claim) return claim.signal.aborted ? "taken" : "taken, with no signal";
  }
  return claim.signal.aborted ? "given up" : world.shown(1).join();
}

const SHORTENINGS = [0, 15 * MINUTE, 39 * MINUTE, 41 * MINUTE];

t.test("keepAlive follows a renewal that shortens the lease", async (t) => {
  const trial = (ms) => shortened(ms, (claim) => claim.renew({ ttl: "10m" }));
  t.strictSame(await exceptions(SHORTENINGS, HELD.join(), trial), {});
});

t.test("keepAlive follows it when another process renews", async (t) => {
  const trial = (ms) => shortened(ms, ({ id }, { fleet }) => fleet().renew(id, { ttl: "10m" }));
  t.strictSame(await exceptions(SHORTENINGS, HELD.join(), trial), {});
});
