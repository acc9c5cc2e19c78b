import t from "tap";
import { isVouchedFor, requireServed } from "../../../lib/core/relay/senders.ts";
import { REPO, refusal, table } from "../examples.js";

t.test("only listed senders are served, and only in listed repositories", async (t) => {
  const refused = (why) => [
    "sender-refused",
    `The Relay refused ${why}`,
    "Ask its owner for write access, or for a place in the workflow's lists.",
  ];
  table(
    t,
    ([sender, ...repos]) => refusal(() => requireServed({ senders: ["Ann"], repos: [REPO] }, sender, repos)),
    [
      [["ann", "Acme/Shop"], undefined],
      [["eve", REPO], refused("eve: it is not among the senders served")],
      [["ann", REPO, "a/b"], refused("ann: a/b is not among the repositories served")],
    ],
  );
});

t.test("only an App listed by name is vouched for", async (t) => {
  table(t, ([sender, ...senders]) => isVouchedFor({ senders }, sender), [
    [["ci[bot]", "*", "app/ci"], true],
    [["ci[bot]", "*"], false],
    [["ann", "ann"], false],
  ]);
});
