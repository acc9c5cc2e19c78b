import t from "tap";
import * as access from "../../../lib/core/doctor/access.ts";
import { ASSUMPTIONS, judgeAssumption } from "../../../lib/core/doctor/assumptions.ts";
import { judgeBaseRules, judgeMergeMethod, judgeWorkRules } from "../../../lib/core/doctor/branches.ts";
import { checkOf, failedBy, notTried, REPORT_IT } from "../../../lib/core/doctor/check.ts";
import {
  judgeEviction,
  judgePersistence,
  judgeReach,
  readRedisInfo,
} from "../../../lib/core/doctor/stores.ts";
import { FleetgateError } from "../../../lib/core/errors.ts";

/** Each row is a verdict, its status and finding, and a pattern for its fix if it has one. */
const judged = (title, rows) =>
  t.test(title, async (t) => {
    for (const [{ status, found, fix }, wanted, pattern] of rows) {
      t.equal(`${status}: ${found}`, wanted);
      t.ok(pattern ? pattern.test(fix) : fix === null, `${fix}`);
    }
  });

t.test("only a failure is not ok", async (t) => {
  const oks = ["passed", "warning", "unknown", "failed"].map((status) => checkOf("a", { status }).ok);
  t.same(oks, [true, true, true, false]);
  t.same(checkOf("a", notTried("b")), {
    name: "a",
    ok: true,
    status: "unknown",
    found: 'Not tried, as it needs "b"',
    fix: null,
  });
  t.same(failedBy(new FleetgateError("no-token", "None", "Set one.")), {
    status: "failed",
    found: "None",
    fix: "Set one.",
  });
  t.same(failedBy(new Error("Odd")), { status: "failed", found: "Odd", fix: REPORT_IT });
});

const gate = {
  open: true,
  full: false,
  mode: "observe",
  queue: 1,
  reserved: 0,
  cap: 1,
  repos: ["a/b"],
  fix: "Merge.",
};
const FIGURES = "1 open pull request and 0 slots, of a cap of 1";
const UNSURE = "unknown: The token can read them. Only a write can show whether it may write";
judged("access", [
  [access.judgeRepository({ full_name: "a/b", has_issues: true }), "passed: a/b"],
  [access.judgeRepository({ full_name: "a/b", archived: true }), "failed: a/b is archived", /Unarchive/],
  [
    access.judgeRepository({ full_name: "a/b", has_issues: false }),
    "failed: a/b has issues turned off",
    /Turn on/,
  ],
  [access.judgePush("a/b", undefined), "passed: The token may push to a/b"],
  [access.judgePush("a/b", "No"), "failed: The token may not push to a/b: No", /Contents: write/],
  [access.judgeWriting("Issues", {}), UNSURE, /Issues: write/],
  [access.judgeWriting("Issues", { permissions: { pull: true, push: true } }), UNSURE, /Issues: write/],
  [access.judgeWriting("Issues", { permissions: { pull: false, push: false } }), UNSURE, /Issues: write/],
  [
    access.judgeWriting("Issues", { permissions: { pull: true } }),
    "failed: The token can read them, but its account has no write access",
    /Issues: write/,
  ],
  [access.judgeCheckAccess([], ["ci"]), "passed: The token can read checks and commit statuses"],
  [
    access.judgeCheckAccess(["Checks"], []),
    "warning: The token cannot read Checks, so a failed check looks like a running one",
    /Checks: read/,
  ],
  [
    access.judgeCheckAccess(["Checks"], ["ci"]),
    'failed: The token cannot read Checks, which "run.checks" needs',
    /Checks: read/,
  ],
  [access.judgeLogAccess(true), "passed: The token can read workflow runs"],
  [
    access.judgeLogAccess(false),
    "warning: The token cannot read workflow runs, so Rework gets no logs, and a new run of a check may not replace a failed one",
    /Actions: read/,
  ],
  [access.judgeLabels(["Ready", "b"], ["ready", "b"]), "passed: All 2 exist"],
  [access.judgeLabels(["A", "b", "c"], ["b"]), "failed: The repository lacks A and c", /init/],
  [access.judgeLabels(["a"], ["a"], true), "passed: a exists, and no other is needed"],
  [access.judgeLabels(["a"], [], true), "failed: The repository lacks a", /maintainer/],
  [
    access.PROPOSING,
    "unknown: The token can read them. Only a write can show whether it may open one",
    /classic token/,
  ],
  [access.judgeGate(gate), `passed: Open: ${FIGURES}`],
  [access.judgeGate({ ...gate, full: true }), `passed: Full, but its mode is "observe": ${FIGURES}`],
  [access.judgeGate({ ...gate, open: false }), `failed: Closed: ${FIGURES}`, /^Merge\.$/],
]);

t.test("INFO is read by its fields", async (t) => {
  t.same(readRedisInfo("# Memory: a\r\nmaxmemory:10\r\n\r\nrole:master\r\n"), {
    maxmemory: "10",
    role: "master",
  });
});

judged("stores", [
  [judgeReach("fleet", "there"), "passed: Shared by every host: there"],
  [judgeReach("host", "here"), "passed: Shared by this host alone: here"],
  [
    judgeReach("process", ""),
    "failed: Leases are kept in memory, where no other process sees them",
    /"store"/,
  ],
  [judgePersistence({ aof_enabled: "1" }), "passed: appendonly is on"],
  [
    judgePersistence({ aof_enabled: "0" }),
    "failed: appendonly is off, so a restart forgets leases, and two workers may take one Ticket",
    /appendonly yes/,
  ],
  [judgePersistence({ aof_enabled: "1", role: "slave" }), "failed: The server is a replica", /primary/],
  [
    judgePersistence({ aof_enabled: "1", aof_last_write_status: "err" }),
    "failed: The server cannot write its append-only file",
    /disk/,
  ],
  [judgeEviction({ maxmemory: "9", maxmemory_policy: "noeviction" }), "passed: The policy is noeviction"],
  [
    judgeEviction({ maxmemory: "0", maxmemory_policy: "allkeys-lru" }),
    "passed: There is no memory limit, so nothing is evicted",
  ],
  [
    judgeEviction({ maxmemory: "9", maxmemory_policy: "volatile-lru" }),
    "failed: The policy volatile-lru lets a full server drop the fleet's records",
    /noeviction/,
  ],
]);

const rule = (type, parameters) => ({ type, parameters });
const rules = (...types) => types.map((type) => rule(type));
const ALL = ["squash", "merge", "rebase"];
const LINEAR = rules("deletion", "required_linear_history");
const main = { name: "main" };
const ci = rule("required_status_checks", { required_status_checks: [{ context: "ci" }] });
const reviews = rule("pull_request", { required_approving_review_count: 2, require_code_owner_review: true });
const AGAINST = ["creation", "update", "pull_request", "required_status_checks", "required_signatures"];
judged("branch rules", [
  [judgeMergeMethod(undefined, ALL, LINEAR), "passed: Landing uses squash"],
  [judgeMergeMethod("merge", ALL, []), "passed: Landing uses merge"],
  [
    judgeMergeMethod("merge", ALL, LINEAR),
    "failed: Landing would use merge, which is not allowed",
    /"squash"/,
  ],
  [
    judgeMergeMethod(undefined, ALL, [ci, rule("pull_request", { allowed_merge_methods: ["rebase"] })]),
    "failed: Landing would use squash, which is not allowed",
    /"rebase"/,
  ],
  [judgeMergeMethod(undefined, ["merge"], LINEAR), "failed: No method of merging is allowed", /Allow one/],
  [judgeMergeMethod("merge", [], rules("merge_queue")), "passed: The merge queue chooses"],
  [
    judgeBaseRules(main, [rule("deletion"), rule("pull_request", { required_approving_review_count: 0 })]),
    "passed: No rule holds up landing on main",
  ],
  [judgeBaseRules(main, [ci, ci]), "passed: Landing on main waits for ci"],
  [
    judgeBaseRules(main, [reviews, reviews]),
    "warning: Landing on main needs 2 approvals and a code owner's review",
    /run\.base/,
  ],
  [
    judgeBaseRules(main, rules("update", "required_signatures", "required_deployments")),
    "warning: Landing on main needs the right to bypass its rules, signed commits and a deployment",
    /run\.base/,
  ],
  [
    judgeBaseRules({ ...main, protection: { enabled: true } }, []),
    "unknown: main has classic protection, whose rules only an admin can read",
    /approvals/,
  ],
  [judgeWorkRules("f/1", rules("deletion")), "passed: No ruleset refuses a push to f/1"],
  ...AGAINST.map((type) => [
    judgeWorkRules("f/1", rules(type)),
    `warning: A ruleset may refuse a push to f/1: ${type}`,
    /Exclude/,
  ]),
]);

judged("assumptions", [
  [judgeAssumption("lost swap", true), "passed: A push from any other commit is rejected"],
  [
    judgeAssumption("lost swap", false),
    "failed: A push from any other commit is rejected: not so",
    /redis.* Please report/,
  ],
  [
    judgeAssumption("ref lag", { afterMs: 0, limitMs: 1000 }),
    "passed: A moved ref shows, with its value: after 0s",
  ],
  [
    judgeAssumption("ref lag", { afterMs: 730, limitMs: 1000 }),
    "passed: A moved ref shows, with its value: after 0.7s",
  ],
  [
    judgeAssumption("ref lag", { limitMs: 1000 }),
    "failed: A moved ref shows, with its value: not within 1s",
    /redis/,
  ],
]);

t.test("every assumption says what should be so, and what to do meanwhile", async (t) => {
  for (const name of Object.keys(ASSUMPTIONS)) {
    const { found, fix } = judgeAssumption(name, false);
    t.ok(/^[A-Z].+: not so$/.test(found), found);
    t.ok(/^[A-Z].+\. Please report it/.test(fix), fix);
  }
});
