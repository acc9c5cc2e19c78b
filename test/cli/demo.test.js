import t from "tap";
import { serveWorld } from "../support/cli.js";

t.test("the demo needs no token, and sends nothing anywhere", async (t) => {
  const { host, github } = await serveWorld(t);
  t.match(await host({ env: { GH_TOKEN: "" } })("demo"), { status: 0, stdout: /3 Tickets can be taken/ });
  t.same(github.requests, []);
});
