import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import t from "tap";
import { serveWorld, start } from "../support/cli.js";
import { matches } from "../support/match.js";
import { violations } from "../support/pace-rules.js";
import { DENO, onStores } from "../support/programs.js";
import { isWrite, nth } from "../support/world.js";
import { raceWriters } from "../support/writers.js";

onStores(t, "16 processes break no rule", ["file", "redis"], async (t, env) => {
  const { writes, rules, ended } = await raceWriters(t, env, { gap: 30, batchGap: 50 });
  t.same(
    (await Promise.all(ended)).map(({ status }) => status),
    Array(16).fill(0),
  );
  t.equal(writes().length, 64);
  t.same(violations(writes(), rules), []);
});

onStores(t, "kill -9 stalls nobody and damages nothing", ["file", "redis"], async (t, env) => {
  const { github, repo, writes, rules, ended, send } = await raceWriters(t, env, { gap: 30, batchGap: 50 });
  // One dies with its write in flight, and three wherever they happen to be.
  const fault = async (request, proceed) => {
    ended[Number.parseInt(request.body.title, 10)].child.kill("SIGKILL");
    return proceed();
  };
  github.inject({ when: nth(5, isWrite), fault });
  for (const victim of [3, 7, 11]) {
    while (writes().length < victim * 2) await setTimeout(7);
    ended[victim].child.kill("SIGKILL");
  }
  const statuses = (await Promise.all(ended)).map(({ status }) => status);
  t.same(new Set(statuses), new Set([0, "SIGKILL"]));
  const resent = await Promise.all(statuses.flatMap((status, i) => (status === 0 ? [] : [send(i)])));
  t.same(new Set(resent.map(({ status }) => status)), new Set([0]));
  t.equal(new Set([...repo.items.values()].map(({ title }) => title)).size, 64);
  t.equal(repo.items.size, 64);
  t.same(violations(writes(), rules), []);
});

t.test("on Deno, a dropped reply or a kill at any write leaves one of each", async (t) => {
  const actions = [
    { op: "issue_create", as: "a", title: "A" },
    { op: "comment", issue: "$a", body: "x" },
    { op: "pr_create", title: "P", head: "p" },
  ];
  const input = JSON.stringify({ requestId: "deno", actions });
  const source = fileURLToPath(new URL("../../cli.ts", import.meta.url));
  for (const n of actions.keys()) {
    for (const kill of [false, true]) {
      const { github, repo, host } = await serveWorld(t);
      const send = () => {
        const { cwd, env } = host({ config: { pace: { gap: "1ms" } } });
        return start(DENO, ["run", "-A", "--no-check", source, "write", "-"], { cwd, env, input });
      };
      const first = send();
      const killing = (_, proceed) => first.child.kill("SIGKILL") && proceed();
      github.inject({ when: nth(n, isWrite), fault: kill ? killing : "drop-reply" });
      t.equal((await first).status, kill ? "SIGKILL" : 0);
      matches(t, await send(), { status: 0 });
      t.same(
        [repo.items.size, repo.issue(1).comments.length],
        [2, 1],
        `${kill ? "killed" : "dropped"} at write ${n}`,
      );
    }
  }
});
