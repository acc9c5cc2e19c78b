import t from "tap";
import { serveWorld } from "../support/cli.js";
import { matches } from "../support/match.js";

const config = { pace: { gap: "1ms", batchGap: "1ms" }, claims: { settle: "0s" } };

/** Ticket 1, delivered in pull request 2. */
async function delivered(t) {
  const world = await serveWorld(t);
  const cli = world.host({ config });
  world.ticket();
  const { claim } = (await cli("next --json")).json;
  world.repo.push("fleetgate/1", { by: "fleet", files: { a: "ours" } });
  await cli(`pr open --claim ${claim} --title Work`);
  return { ...world, cli };
}

t.test("frontier, explain, status, next and run show Rework, and why", async (t) => {
  const { cli, repo } = await delivered(t);
  repo.setCheck(2, "unit", "failure", { log: "not ok" });
  repo.review(2, "changes_requested");
  matches(t, (await cli("frontier")).stdout, /#1 .* Rework for checks and review/);
  matches(t, (await cli("explain 1")).stdout, /\nCan be taken now, as Rework for checks and review\.\n/);
  matches(
    t,
    (await cli("status")).stdout,
    /#1 +rework .*checks fail \(unit\), changes requested\n +Rework for checks and review/s,
  );
  const taken = await cli("next");
  matches(t, taken.stdout, /^Claim \S+ \(Rework for checks and review\)\n.*\nnot ok\n/s);

  repo.setCheck(2, "unit", "success");
  await cli(`deliver ${taken.stdout.split(" ")[1]}`);
  repo.openThread(2, "Why?", { path: "a", line: 1 });
  matches(t, await cli("run -- true"), {
    stdout: /\n {2}Rework for review\n/,
    stderr: /#1 working \(Rework for review/,
  });
});

t.test("land merges what is ready, and says what holds back the rest", async (t) => {
  const { cli, repo } = await delivered(t);
  repo.setCheck(2, "unit", "pending");
  matches(t, await cli("land"), { status: 0, stdout: /^#1 +delivered +its checks/ });
  matches(t, await cli("land 1 9"), { status: 1, stdout: /\n#9 +not-delivered/ });
  repo.setCheck(2, "unit", "success");
  matches(t, await cli("land 1 --dry-run --json"), { status: 0, json: { tickets: [{ outcome: "merged" }] } });
  t.equal(repo.pullRequest(2).state, "open");
  matches(t, await cli("land 1"), { status: 0, stdout: /^#1 +merged/ });
  t.equal((await cli("land")).stdout, "Nothing to land: no Ticket is delivered.\n");
});
