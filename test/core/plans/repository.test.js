import t from "tap";
import { table } from "../examples.js";
import { BOX, planOf, ticketOf } from "./files.js";

const HERE = { repo: "acme/shop" };
const file = (repo) => `---\ntitle: Pay\nrepo: ${repo}\n---\n${BOX}`;

t.test("front matter that names another repository is a finding", async (t) => {
  const findings = [
    {
      reason: "other-repo",
      line: 3,
      detail: "it is for acme/api, but the plan would be published in acme/shop",
      fix: "Give each repository a plan folder of its own, and publish it there with --repo. If the line is wrong, correct it.",
    },
  ];
  const text = file("acme/api");
  t.strictSame(ticketOf(text, HERE).findings, findings);
  t.strictSame(planOf({}, { ...HERE, findSpec: () => ({ path: "spec.md", text }) }).spec.findings, findings);
  t.strictSame(ticketOf(text).findings, [], "with no repository known, none is another");
});

t.test("a repository is known however it is written", async (t) => {
  const addresses = [
    "https://github.com/acme/shop/",
    "git@github.com:acme/shop.git",
    "github.com/acme/shop.git/",
  ];
  const same = ["Acme/Shop", "shop", ...addresses, "../shop", "~/code/shop", "/srv/shop", ".", "", "null"];
  const others = [
    "api",
    "other/shop",
    "acme/shop.github",
    "https://github.com/other/shop",
    "../api",
    "..",
    "[shop, api]",
  ];
  table(t, (repo) => ticketOf(file(repo), HERE).findings.length, [
    ...same.map((repo) => [repo, 0]),
    ...others.map((repo) => [repo, 1]),
  ]);
});
