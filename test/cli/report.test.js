import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import t from "tap";
import { BIN, start } from "../support/cli.js";
import { matches } from "../support/match.js";
import { playNight, TROUBLES } from "../support/troubled-night.js";
import { HOUR, REPO, scratch } from "../support/world.js";

t.test("after a troubled night on three hosts, a fourth with no state tells of it", async (t) => {
  const hosts = ["attic", "laptop", "server"];
  const { world, tickets } = await playNight(Object.keys(TROUBLES), {
    hosts,
    costUsd: 0.5,
    limitMs: 5 * HOUR,
  });
  const { github, clock, repo } = world;
  world.ticket({
    title: "Refunds in other currencies, which is a title that is too long for one line of the report",
  });
  await clock.advance(HOUR);
  const asker = world.worker();
  const asked = await asker.next();
  await asker.handOff(asked.claim.id, { reason: "Which day's exchange rate applies, @maintainer?" });

  const { url, close } = await github.listen();
  t.teardown(close);
  const writes = world.writes().length;
  const cli = (line, more) => {
    const own = { HOME: scratch(), FLEETGATE_STATE_DIR: scratch(), ...more };
    const env = {
      PATH: process.env.PATH,
      GITHUB_API_URL: url,
      GH_TOKEN: github.token,
      GH_REPO: REPO,
      ...own,
    };
    return clock.run(start(process.execPath, [BIN, ...line.split(" ")], { cwd: scratch(), env }));
  };

  const summary = join(scratch(), "summary.md");
  const { json } = await cli("report --json", { GITHUB_STEP_SUMMARY: summary });
  const outcomes = { merged: "merged", open: "delivered", "handed off": "handed-off" };
  t.strictSame(
    json.tickets.slice(0, -1).map(({ outcome, attempts, costUsd }) => [outcome, attempts, costUsd]),
    tickets.map(({ end, starts }) => [outcomes[end], starts, starts / 2]),
  );
  t.equal(
    json.totals.costUsd,
    tickets.reduce((sum, { starts }) => sum + starts / 2, 0),
  );
  t.strictSame(
    json.hosts.filter(({ costUsd }) => costUsd).map(({ host }) => host),
    hosts,
  );
  matches(t, json.needsYou, [
    { kind: "question", number: asked.ticket.number, why: "Which day's exchange rate applies, @maintainer?" },
    { kind: "hand-off", number: 7, why: /checks of its pull request failed: test/ },
    { kind: "hand-off", number: 8, why: /exited with status 1/ },
    { kind: "hand-off", number: 9, why: /unmet/ },
    { kind: "landing", number: 6, why: /a commit was pushed/ },
  ]);

  const { stdout, status } = await cli("report");
  matches(
    t,
    { stdout, status },
    { stdout: /^Needs you\n.*exchange rate.*5 merged.*in all .*\$\d+\.\d\d\n$/s, status: 0 },
  );
  t.strictSame(
    stdout.split("\n").filter((line) => line.length > 80),
    [],
  );
  t.equal((await cli("report --markdown")).stdout, readFileSync(summary, "utf8"));

  const shown = (await cli("status")).stdout;
  const explained = (await cli("explain 7")).stdout;
  matches(
    t,
    shown,
    /#6 +in-review .*\n.* by fleet on (attic|laptop|server),.*\n.*checks pass\n +#7 +handed-off/,
  );
  matches(t, explained, /Handed off\n +Attempt 3 of 3 failed.*What went wrong\n.*, on \w+\n +the checks/s);
  matches(t, await cli("report --since 15d"), { status: 2, stderr: /at most "14d"/ });
  t.equal(world.writes().length, writes, "none of them writes");

  repo.close(7);
  repo.unlabel(8, "ready-for-human");
  const later = await world.worker().report({ since: "1s" });
  t.strictSame(
    later.needsYou.map(({ number }) => number),
    [asked.ticket.number, 9, 6],
  );
});
