import t from "tap";
import { serveWorld } from "../support/cli.js";
import { REPO } from "../support/world.js";

t.test("doctor exits 1 only if a check fails, and shows the fix", async (t) => {
  const { host } = await serveWorld(t, { realGit: true });
  const sound = await host()("doctor --json");
  t.same([sound.status, sound.json.checks.filter(({ ok }) => !ok)], [0, []]);
  const { status, stdout } = await host({ config: { labels: { wontfix: "never" } } })("doctor");
  t.equal(status, 1);
  t.ok(/^failed +labels +The repository lacks never\n +fix: Run "fleetgate init"\.$/m.test(stdout), stdout);
});

t.test("--live needs --repo, and cleans up after Ctrl-C", async (t) => {
  const { host, github, repo } = await serveWorld(t);
  const cli = host({ config: { pace: { gap: "50ms" } } });
  t.same([(await cli("doctor --live")).status, github.requests], [2, []]);
  const running = cli(`doctor --live --repo ${REPO}`);
  github.inject({
    when: ({ content }) => content,
    fault: (_, proceed) => running.child.kill("SIGINT") && proceed(),
  });
  const { status, stdout } = await running;
  t.equal(status, 130);
  t.ok(/^\| finished \| failed .*\n\| clean-up \| passed /m.test(stdout), stdout);
  t.same([repo.issue(1).state, [...repo.refs.keys()]], ["closed", []]);
});
