import t from "tap";
import { createWorld, HOUR, mortal, nth, READY } from "../../support/world.js";

const BODY = "- [ ] same\n- [ ] same\n";
const take = async ({ worker }) => (await worker().next()).claim.id;

/** Each step: what comes before it, the step itself, and what the issue shows once it has been carried through. */
const STEPS = {
  claim: { before: () => {}, act: (fleet) => fleet.next() },
  release: { before: take, act: (fleet, id) => fleet.release(id), ends: [READY] },
  "hand-off": {
    before: take,
    act: (fleet, id) => fleet.handOff(id, { reason: "Help" }),
    ends: ["ready-for-human"],
  },
  merge: {
    async before(world) {
      await world.worker().grade(await take(world), { met: [1, 3], unmet: [2] });
      world.repo.merge(world.repo.addPullRequest({ body: "Closes #1" }).number);
    },
    act: (fleet) => fleet.sweep(),
    ends: ["@fleet"],
  },
};

for (const [name, { before, act, ends }] of Object.entries(STEPS)) {
  t.test(`killed before or after any request of a ${name}`, async (t) => {
    for (let n = 0, survived = false; !survived; n++) {
      for (const [moment, healer] of [
        ["before", "next"],
        ["before", "sweep"],
        ["after", "next"],
        ["after", "sweep"],
      ]) {
        const world = createWorld();
        const { repo, clock, worker, shown, board } = world;
        world.ticket({ body: BODY, comments: ["- [ ] other"] });
        const id = await before(world);
        const { died, ...doomed } = mortal(world, moment, nth(n));
        survived = (await world.run(Promise.race([died, act(world.fleet(doomed), id)]))) !== "died";
        const begun = name === "merge" || board().entries[0]?.lease.phase !== "held";

        await clock.advance(3 * HOUR);
        const { claim } = await worker()[healer]();
        const [{ lease } = {}] = board().entries;
        const where = `${moment} request ${n}, then ${healer}`;
        const final = begun && ends;
        if (claim) t.same([shown(1), lease.id], [["in-progress", "@fleet"], claim.id], where);
        else if (lease)
          t.same(
            [shown(1), lease.phase, begun && ends],
            [["in-progress", "@fleet"], "held", begun && undefined],
            where,
          );
        else t.same(shown(1), final || [READY], where);

        const forTheFleet = !final || final[0] === READY;
        t.equal(Boolean(claim ?? (await worker().next()).claim), forTheFleet, "no Ticket is lost");
        const notices = repo.issue(1).comments.length - 1;
        t.equal(notices, Number(name === "hand-off" && begun), "a Hand-off says why, once");
        if (name === "merge")
          t.same(
            [repo.issue(1).body, repo.issue(1).comments[0].body],
            ["- [x] same\n- [ ] same\n", "- [x] other"],
          );
      }
    }
  });

  t.test(`a lost reply to any request of a ${name} is made good`, async (t) => {
    for (let n = 0, struck = true; struck; n++) {
      const world = createWorld();
      world.ticket({ body: BODY, comments: ["- [ ] other"] });
      const id = await before(world);
      world.github.inject({ when: nth(n), fault: "drop-reply" });
      await act(world.worker(), id);
      struck = world.github.requests.some(({ status }) => status === 0);
      t.same(
        [world.shown(1), world.board().entries.length],
        [ends ?? ["in-progress", "@fleet"], ends ? 0 : 1],
        `request ${n}`,
      );
    }
  });
}
