import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import { systemClock } from "../../../lib/adapters/system-clock.ts";
import { FleetgateError } from "../../../mod.ts";
import { git, IDENTITY, script, withRemote } from "../../support/checkout.js";
import { createWorld, READY, scratch } from "../../support/world.js";

const QUICK = {
  pace: { gap: "1ms", batchGap: "1ms", hourly: 9999 },
  claims: { settle: "0s", coolDown: "0s" },
};
const MET = { met: [1] };
const TRY_LATER = 75;

const files = (folder) =>
  readdirSync(folder)
    .filter((name) => name !== ".git")
    .sort();
const outcomes = ({ tickets }) => tickets.map(({ outcome }) => outcome);

function write(folder, name) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), name);
}

function commit(folder, name) {
  write(folder, name);
  git(folder, "add", name);
  git(folder, "commit", "-m", name);
  return git(folder, "rev-parse", "HEAD");
}

/** One Ticket, a real remote, and a host with a checkout of it. `checkout()` makes another host. */
function setup(claims) {
  const world = createWorld({ clock: systemClock });
  const { remote, bin } = withRemote(world, { squash: true });
  world.ticket();

  function checkout() {
    const cwd = scratch();
    git(cwd, "clone", remote, ".");
    const env = {
      ...IDENTITY,
      PATH: `${bin}:${process.env.PATH}`,
      GIT_ALLOW_PROTOCOL: "file",
      FLEETGATE_STATE_DIR: scratch(),
    };
    const fleet = world.fleet({ ...QUICK, claims: { ...QUICK.claims, ...claims }, cwd, env });
    async function deliver({ cwd, claim }, name = "work", head = undefined) {
      commit(cwd, name);
      git(cwd, "push", "origin", "HEAD");
      await fleet.pr.open({ claim, title: name, head });
    }
    /** Runs one Job that does `act` and gives the Ticket back, and returns what it found. */
    async function visit(act = () => {}, options = {}) {
      let found;
      async function work(job) {
        found = { ...job, files: files(job.cwd), on: git(job.cwd, "branch", "--show-current") };
        await act(job);
        return TRY_LATER;
      }
      t.same(outcomes(await fleet.run({ work, ...options })), ["released"]);
      return found;
    }
    return { cwd, fleet, deliver, visit };
  }
  const onMain = () => git(remote, "ls-tree", "--name-only", "main");
  const attempts = () => world.board().entries.reduce((sum, entry) => sum + entry.attempts, 0);
  return { ...world, ...checkout(), remote, bin, checkout, onMain, attempts };
}

t.test("a checkout with no remote for the repository is refused, unless worktrees are off", async (t) => {
  const { cwd, fleet, writes } = setup();
  git(cwd, "remote", "set-url", "origin", "https://github.com/acme/old-name.git");
  const error = await fleet.run({ work: () => TRY_LATER }).catch((error) => error);
  t.same([error.code, /--no-worktrees/.test(error.fix), writes()], ["no-repository", true, []]);
  t.same(outcomes(await fleet.run({ work: () => TRY_LATER, worktrees: false })), ["released"]);
});

t.test(
  "a person's folder or branch is left alone, costs no attempt, and holds up no other Ticket",
  async (t) => {
    const places = {
      "their worktree"(cwd) {
        const folder = join(scratch(), "mine");
        git(cwd, "worktree", "add", "-b", "fleetgate/1", folder);
        return folder;
      },
      "the main checkout"(cwd) {
        git(cwd, "switch", "-c", "fleetgate/1");
        return cwd;
      },
      "their branch"(cwd) {
        git(cwd, "switch", "-c", "fleetgate/1");
        commit(cwd, "private");
        git(cwd, "switch", "main");
        return cwd;
      },
    };
    for (const [name, make] of Object.entries(places)) {
      const { cwd, fleet, deliver, ticket, onMain, attempts, shown } = setup();
      ticket();
      const folder = make(cwd);
      write(folder, "notes");
      const state = () => [git(cwd, "rev-parse", "fleetgate/1"), git(folder, "status", "--porcelain")];
      const before = state();
      const report = await fleet.run({ work: deliver, land: true });
      t.same(
        [outcomes(report), state(), onMain(), attempts(), shown(1)],
        [["released", "merged"], before, "work", 0, [READY]],
        name,
      );
      t.ok(/fleetgate\/1 .* rename or delete/.test(report.tickets[0].detail), report.tickets[0].detail);
    }
  },
);

t.test("a Run's own work is resumed, in a rebase or after its folder has gone", async (t) => {
  const { cwd, visit } = setup();
  const first = await visit((job) => {
    commit(job.cwd, "half");
    t.throws(() => git(job.cwd, "rebase", "--exec", "false", "HEAD~"));
  });
  t.equal((await visit((job) => git(job.cwd, "rebase", "--abort"))).cwd, first.cwd);
  rmSync(first.cwd, { recursive: true });
  t.same((await visit()).files, ["half"]);
  git(cwd, "worktree", "remove", first.cwd);
  t.same((await visit()).files, ["half"]);
});

t.test("verify sees the commit and ignored files, and untracked ones come back", async (t) => {
  const { fleet, deliver, onMain } = setup();
  const seen = [];
  await fleet.run({
    land: true,
    async work(job) {
      if (job.attempt > 1) {
        seen.push(
          files(job.cwd),
          readFileSync(join(job.cwd, "lib"), "utf8"),
          /never committed/.test(job.brief),
        );
        return deliver(job, "lib");
      }
      writeFileSync(join(job.cwd, ".gitignore"), "cache\n");
      git(job.cwd, "add", ".gitignore");
      for (const name of ["cache", "lib", "deep/er/file", "deep/concealed"]) write(job.cwd, name);
      writeFileSync(join(job.cwd, "deep/.gitignore"), "concealed\n");
      return deliver(job);
    },
    verify({ cwd }) {
      seen.push(files(cwd));
      return existsSync(join(cwd, "lib")) ? MET : { unmet: [1] };
    },
  });
  t.same(seen, [
    [".gitignore", "cache", "work"],
    [".gitignore", "cache", "deep", "lib", "work"],
    "lib",
    true,
    [".gitignore", "cache", "lib", "work"],
  ]);
  t.equal(onMain(), ".gitignore\nlib\nwork");
});

t.test("work that was rejected or merged is set aside, and the Ticket starts from the base", async (t) => {
  for (const end of ["closed", "closed, and never linked", "merged"]) {
    const { repo, clock, fleet, deliver, visit, remote, onMain, events } = setup();
    const old = await visit(async (job) => {
      await deliver(job, "old");
      commit(job.cwd, "unpushed");
      write(job.cwd, "loose");
    });
    const pushed = git(remote, "rev-parse", "fleetgate/1");
    if (end === "closed, and never linked") repo.editBody(2, "");
    if (end === "merged") {
      repo.merge(2);
      repo.reopen(1);
    } else repo.close(2);
    // GitHub counts whole seconds, and what ends in the second of a Claim is taken for that Claim's.
    await clock.sleep(1000);

    await visit((job) => {
      t.notOk(job.brief.includes("Continue there"), "the brief names no pull request that has ended");
      commit(job.cwd, "half");
    });
    const report = await fleet.run({ work: deliver, land: true });
    t.same(
      [outcomes(report), onMain()],
      [["merged"], end === "merged" ? "half\nold\nwork" : "half\nwork"],
      end,
    );
    t.same([files(old.cwd), git(remote, "rev-parse", "fleetgate/1")], [["loose", "old", "unpushed"], pushed]);
    t.ok(events.some(({ message }) => message === `#1: earlier work is set aside in ${old.cwd}`));
  }
});

t.test("a Ticket that was closed by hand and reopened starts from the base", async (t) => {
  const { repo, visit } = setup();
  const old = await visit((job) => commit(job.cwd, "old"));
  repo.close(1, "not_planned");
  repo.reopen(1);
  t.same([(await visit()).files, files(old.cwd)], [[], ["old"]]);
});

t.test("a retry follows the pull request's branch, on any host", async (t) => {
  const { deliver, visit, checkout } = setup();
  await visit((job) => {
    git(job.cwd, "switch", "-c", "my-fix");
    return deliver(job, "first", "my-fix");
  });
  for (const job of [await visit(), await checkout().visit()])
    t.same(
      [job.branch, job.on, job.files, job.brief.includes("`my-fix`")],
      ["my-fix", "my-fix", ["first"], true],
    );
});

t.test("a fetch that fails is not taken for a branch that was never pushed", async (t) => {
  const { deliver, visit, checkout, bin, attempts } = setup();
  await visit(deliver);
  script(
    bin,
    "git",
    `case "$*" in *heads/fleetgate/1*) echo "early EOF" >&2; exit 128;; esac\nPATH='${process.env.PATH}' exec git "$@"`,
  );
  const { tickets } = await checkout().fleet.run({ work: () => t.fail("no agent starts") });
  t.same([tickets[0].outcome, /early EOF/.test(tickets[0].detail), attempts()], ["failed", true, 0]);
});

t.test("unpushed commits are no delivery, but another's push on top is", async (t) => {
  const sloppy = setup({ coolDown: "1h" });
  const { tickets } = await sloppy.fleet.run({
    work: (job) => sloppy.deliver(job).then(() => void commit(job.cwd, "later")),
  });
  t.hasStrict(tickets[0], {
    outcome: "failed",
    detail: "the worktree differs from the pull request: commit and push everything",
  });

  const { fleet, deliver, checkout } = setup();
  async function work(job) {
    await deliver(job);
    const { cwd } = checkout();
    git(cwd, "switch", job.branch);
    commit(cwd, "formatted");
    git(cwd, "push");
  }
  t.same(outcomes(await fleet.run({ work })), ["delivered"]);
});

t.test("submodules are checked out, and work inside one is kept", async (t) => {
  const { cwd, visit } = setup();
  const library = scratch();
  git(library, "init");
  commit(library, "code");
  git(cwd, "-c", "protocol.file.allow=always", "submodule", "add", library, "vendor");
  git(cwd, "commit", "-m", "Add a submodule");
  git(cwd, "push");

  const idle = await visit((job) => t.same(files(join(job.cwd, "vendor")), ["code"]));
  t.notOk(existsSync(idle.cwd), "it is tidied away");
  const busy = await visit((job) => {
    const vendor = join(job.cwd, "vendor");
    git(vendor, "switch", "-c", "patch");
    commit(vendor, "patched");
    git(vendor, "switch", "--detach", "HEAD~");
  });
  t.equal(git(join(busy.cwd, "vendor"), "show", "patch:patched"), "patched");
});

t.test("setup runs once in each worktree; one that fails stops the Run, and runs again", async (t) => {
  const { fleet, visit, attempts, shown } = setup();
  const calls = [];
  const prepare = (end) => async (job) => {
    calls.push(job.cwd);
    write(job.cwd, "installed");
    return end();
  };
  for (const end of [() => 1, () => Promise.reject(new Error("no network"))]) {
    const error = await fleet
      .run({ setup: prepare(end), work: () => t.fail("no agent starts") })
      .catch((e) => e);
    t.same(
      [error.code, error.details.stopped, attempts(), shown(1)],
      ["invalid-config", "error", 0, [READY]],
    );
  }
  const job = await visit(undefined, { setup: prepare(() => 0) });
  await visit(undefined, { setup: prepare(() => 0) });
  t.same([calls, job.files], [[job.cwd, job.cwd, job.cwd], ["installed"]]);
});

t.test("a verify that cannot start stops the Run, and charges no Ticket", async (t) => {
  const { fleet, deliver, attempts, shown } = setup({ coolDown: "1h" });
  const missing = new FleetgateError("invalid-input", "No such command", "Install it.", {
    cannotStart: true,
  });
  const error = await fleet.run({ work: deliver, verify: () => Promise.reject(missing) }).catch((e) => e);
  t.same([error.message, attempts(), shown(1)], ["No such command", 0, [READY]]);
});
