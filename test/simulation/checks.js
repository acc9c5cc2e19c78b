// The repositories' CI. Each commit of a pull request gets the checks `test` and `e2e`.

import { MINUTE, SECOND } from "./sizes.js";
import { LOG_TEXT } from "./strangers.js";

/** Nothing can know of a check that no rule names and that appears later than `claims.settle`. */
const UNNAMED_APPEARS_MS = 25 * SECOND;
/** Longer than `run.landTimeout`. */
const SLOW_MS = 35 * MINUTE;

/** Starts the CI. While `repo.broken`, its base and every commit that is checked fail. */
export function startChecks(world) {
  const { random, size, later } = world;

  function run(repo, sha, name, { appearsMs, takesMs, state, duplicate }) {
    later(appearsMs, () => {
      const check = repo.setCheck(sha, name, "pending", { duplicate });
      const log = state === "failure" ? LOG_TEXT : "";
      later(takesMs, () => Object.assign(check, { state, log, completedAt: world.clock.now() }));
    });
  }

  function checkPull({ repo, sha, pull }) {
    const { parents } = repo.history.read(sha);
    const ticket = world.ticketOf(pull);
    const isUpdate = parents.length > 1 && !ticket?.worker;
    const ownFault = ticket?.hard === "always red" || (!isUpdate && world.rolls("red checks"));
    if (ownFault) world.strike("red checks", `the checks of ${sha.slice(0, 7)} will fail`);
    if (ownFault || repo.broken) world.red.add(sha);
    if (ticket && world.red.has(sha)) world.emit("failure", ticket);

    const usual = { appearsMs: random() * 5 * SECOND, takesMs: size.checksMs * (0.5 + random()) };
    const test = { ...usual, state: "success" };
    const e2e = { ...usual, state: world.red.has(sha) ? "failure" : "success" };
    if (world.rolls("late checks", 2 * size.odds)) {
      world.strike("late checks");
      test.takesMs = SECOND;
      e2e.appearsMs = repo.rules.checks.length > 0 ? random() * 4 * MINUTE : UNNAMED_APPEARS_MS;
    } else if (world.rolls("slow checks", size.odds / 2)) {
      world.strike("slow checks");
      e2e.takesMs = SLOW_MS;
    } else if (world.rolls("duplicate checks", 2 * size.odds)) {
      world.strike("duplicate checks");
      const state = random.pick(["cancelled", "success"]);
      run(repo, sha, "e2e", { appearsMs: 0, takesMs: random() * e2e.takesMs + usual.appearsMs, state });
      e2e.duplicate = true;
    }
    run(repo, sha, "test", test);
    run(repo, sha, "e2e", e2e);
  }

  const checked = new Set();
  world.on("push", (push) => {
    const { repo, sha, branch, pull } = push;
    if (branch === repo.defaultBranch) repo.setCheck(sha, "e2e", repo.broken ? "failure" : "success");
    if (!pull || checked.has(sha)) return;
    checked.add(sha);
    checkPull(push);
  });
}
