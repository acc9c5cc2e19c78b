// The commands of docs/first-night.md, as written, with real git and real gh.
import { readFileSync } from "node:fs";
import t from "tap";
import { git, script } from "../support/checkout.js";
import { start } from "../support/cli.js";
import { needs } from "../support/programs.js";
import { serveForGh } from "../support/real-gh.js";

const page = readFileSync(new URL("../../docs/first-night.md", import.meta.url), "utf8");
const STEPS = [...page.matchAll(/^```console\n(.*?)^```/gms)].flatMap(([, block]) =>
  block.split(/^\$ /m).slice(1),
);

/** Its first try at Ticket 1 leaves a file that fails the check. */
const AGENT = `if [ -f BUG ]; then rm BUG; elif [ $FLEETGATE_TICKET = 1 ]; then touch BUG; fi
  touch ticket-$FLEETGATE_TICKET; git add -A; git commit -qm Work; git push -q origin HEAD
  fleetgate pr open --title Work
  echo '{ "costUsd": 0.42 }' > "$FLEETGATE_USAGE"`;

/** The lines of some output, less what depends on timing: figures, and the log's lines on the queue and the pace. */
const linesOf = (text) =>
  text
    .split("\n")
    .filter((line) => line && line !== "…" && !/^[\d:]{8} [^#]/.test(line))
    .map((line) => line.replace(/(?<!^ *#)\d[\d.]*/g, "N").replace(/ +/g, " "));

t.test("the first night prints what the manual shows", needs("gh"), async (t) => {
  const { repo, remote, bin, clone } = await serveForGh(t);
  for (const label of [...repo.labels.keys()]) repo.deleteLabel(label);
  repo.addIssue({ title: "Totals ignore tax", body: "An order from Norway shows no VAT." });
  repo.addIssue({ title: "Add the refunds table", body: "- [ ] it exists" });
  repo.addIssue({ title: "Refund endpoint", body: "- [ ] it refunds" });
  repo.onPush = ({ sha }) =>
    repo.setCheck(sha, "test", git(remote, "ls-tree", sha, "BUG") ? "failure" : "success");
  script(bin, "my-agent", AGENT);
  const { cwd, env } = clone({ pace: { gap: "1ms", batchGap: "1ms" }, claims: { settle: "0s" } });

  for (const step of STEPS) {
    const [command, ...shown] = step.split("\n");
    const options = { cwd, env: { ...env, FLEETGATE_HOST: "laptop" } };
    const { status, stdout, stderr } = await start("sh", ["-c", command], options);
    const printed = linesOf(stderr + stdout);
    const missing = linesOf(shown.join("\n")).filter((line) => !printed.includes(line));
    if (!t.strictSame([status, missing], [0, []], command)) t.comment(stderr, stdout);
  }
  t.equal(git(remote, "ls-tree", "--name-only", "main"), "ticket-1\nticket-2\nticket-3");
});
