import t from "tap";
import { serveWorld } from "../support/cli.js";
import { matches } from "../support/match.js";

t.test("the demo needs no token, and sends nothing anywhere", async (t) => {
  const { host, github } = await serveWorld(t);
  matches(t, await host({ env: { GH_TOKEN: "" } })("demo"), {
    status: 0,
    stdout:
      /a batch of 5[\s\S]*3 Tickets can be taken[\s\S]*laptop #5 working[\s\S]*Gate is closed[\s\S]*warned[\s\S]*6 Tickets: 6 merged/,
  });
  t.same(github.requests, []);
});
