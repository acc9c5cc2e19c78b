import t from "tap";
import { headFor, neverLands, requireFork } from "../../../lib/core/claims/fork.ts";
import { REPO, refusal, table } from "../examples.js";

const upstream = (...forks) => ({ repo: REPO, forks, me: "fleet" });

t.test("the fork is the one with the store, else the fleet's own, else the oldest", async (t) => {
  table(t, ([store, ...forks]) => requireFork(upstream(...forks), store), [
    [["github:Team/Shop", "old/shop", "fleet/shop", "team/shop"], "team/shop"],
    [["file", "old/shop", "Fleet/shop", "team/shop"], "Fleet/shop"],
    [["file", "old/shop", "team/shop"], "old/shop"],
  ]);
});

t.test("without a fork, or a store that can be written, every step that is left is named", async (t) => {
  const refused = (why, steps) => [
    "no-permission",
    `fleet may not push to acme/shop, ${why}`,
    `To contribute through a fork, ${steps}. Or give fleet write access.`,
  ];
  const fork = 'run "gh repo fork acme/shop --clone=false"';
  const store = (repo) => `set "store" to "github:${repo}" in fleetgate.json`;
  table(t, ([store, ...forks]) => refusal(() => requireFork(upstream(...forks), store)), [
    [["file"], refused("and has no fork of it", fork)],
    [["github"], refused("and has no fork of it", `${fork}, and ${store("fleet/shop")}`)],
    [["github:Acme/Shop", "team/shop"], refused("so leases cannot be kept there", store("team/shop"))],
  ]);
});

t.test("a bare branch is the fork's, and only maintainers merge it", async (t) => {
  table(t, ([fork, head]) => headFor({ fork }, head), [
    [["team/shop", "topic"], "team:topic"],
    [["team/shop", "ann:topic"], "ann:topic"],
    [[undefined, "topic"], "topic"],
  ]);
  t.equal(neverLands(REPO), "the fleet may not push to acme/shop, so only its maintainers can merge");
});
