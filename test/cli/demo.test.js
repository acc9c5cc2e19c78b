import t from "tap";
import { serveWorld } from "../support/cli.js";
import { matches } from "../support/match.js";

t.test("the demo needs no token, and sends nothing anywhere", async (t) => {
  const { host, github } = await serveWorld(t);
  const demo = await host({ env: { GH_TOKEN: "" } })("demo");
  matches(t, demo, {
    status: 0,
    stdout:
      /a batch of 5[\s\S]*3 Tickets can be taken[\s\S]*laptop #5 working[\s\S]*Gate is closed[\s\S]*warned[\s\S]*6 Tickets: 6 merged/,
  });
  for (const story of [
    /"test" fails on PR[\s\S]*agent repairs[\s\S]*#1 merged/,
    /conflicts[\s\S]*agent resolves the conflict[\s\S]*#3 merged/,
    /\$ fleetgate report\nNeeds you\n[\s\S]*6 merged\n +laptop +1 attempt.*\n +server .*\n +in all .*\n$/,
    /maintainer reviews[\s\S]*agent answers the review[\s\S]*#7 merged/,
  ])
    t.ok(story.test(demo.stdout), String(story));
  t.same(github.requests, []);
});
