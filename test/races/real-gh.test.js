import t from "tap";
import { script } from "../support/checkout.js";
import { violations } from "../support/pace-rules.js";
import { needs } from "../support/programs.js";
import { logsOf, serveForGh } from "../support/real-gh.js";
import { isWrite, scratch, times } from "../support/world.js";

const HOSTS = 4;
const JOBS = 4;
const AGENTS = HOSTS * JOBS;
// Each Claim has a slot, and two are spare. Every agent wants two.
const CAP = AGENTS + 2;
// Hosts allow two seconds for their clocks in each burst, so longer bursts make a shorter test.
const RULES = { gap: 100, batchGap: 250, batchThreshold: 11, hourly: 9999 };
const config = {
  pace: { ...RULES, gap: `${RULES.gap}ms`, batchGap: `${RULES.batchGap}ms` },
  gate: { cap: CAP },
  claims: { settle: "0s" },
};

// All wait until the last has started, and then none waits for anything.
const AGENT = `
  git commit --allow-empty -qm Work
  git push -q origin HEAD "HEAD:refs/heads/extra-$FLEETGATE_TICKET"
  touch "$STARTED/$FLEETGATE_TICKET"
  until [ "$(ls "$STARTED" | wc -l)" -eq ${AGENTS} ]; do sleep 0.5; done
  gh api "repos/$GH_REPO/issues/$FLEETGATE_TICKET/comments" -f body="$HOST" --silent &
  gh pr create --head "$FLEETGATE_BRANCH" --title "$HOST" --body "Closes #$FLEETGATE_TICKET"
  gh pr create --head "extra-$FLEETGATE_TICKET" --title "$HOST" --body More || true
  wait $!`;

/** Runs the fleet, and reports what the server saw. */
async function stampede(t, flags) {
  const { github, repo, bin, clone, ticket } = await serveForGh(t);
  times(AGENTS, () => ticket());
  const agent = script(bin, "agent", AGENT);
  const STARTED = scratch();
  const hosts = times(HOSTS, (i) => ({ cli: clone(config), HOST: `host-${i}` }));
  const ended = await Promise.all(
    hosts.map(({ cli, HOST }, i) => {
      const tickets = times(JOBS, (job) => `${i * JOBS + job + 1}`);
      const args = ["run", ...tickets, "-j", `${JOBS}`, "--timeout", "2m", "--json", ...flags, "--", agent];
      return cli(args, { env: { STARTED, HOST } });
    }),
  );
  const logs = hosts.map(({ cli }) => logsOf(cli)).join("");
  t.same(
    ended.flatMap(({ json }) => json.tickets?.map(({ outcome }) => outcome)),
    Array(AGENTS).fill("delivered"),
    "every Ticket is delivered",
    { stderr: ended.map(({ stderr }) => stderr).join(""), logs },
  );
  t.same(
    times(AGENTS, (i) => repo.issue(i + 1).comments.filter(({ body }) => body.startsWith("host-")).length),
    Array(AGENTS).fill(1),
    "every comment lands once",
  );

  const writes = github.requests.filter(isWrite);
  const sentBy = ({ HOST }) => writes.filter(({ body }) => JSON.stringify(body ?? "").includes(HOST));
  return {
    // The burst rule holds for the fleet, and the gap on each host.
    bursts: violations(writes, { ...RULES, gap: 0 }),
    shortGaps: hosts.flatMap((host) => violations(sentBy(host), { ...RULES, batchGap: 0 })),
    // None is ever closed, so this is the most that were open at once.
    open: [...repo.items.values()].filter(({ head, state }) => head && state === "open").length,
  };
}

t.test("16 agents on 4 hosts that use only gh keep the pace and the cap", needs("gh"), async (t) => {
  t.same(await stampede(t, []), { bursts: [], shortGaps: [], open: CAP });
});

t.test("with --no-proxy the same agents break both", needs("gh"), async (t) => {
  const { bursts, open } = await stampede(t, ["--no-proxy"]);
  t.ok(bursts.length > 0, `${bursts.length} writes came too soon`);
  t.equal(open, 2 * AGENTS);
});
