import { Buffer } from "node:buffer";
import t from "tap";
import { connect } from "../../../lib/adapters/connect.ts";
import { gitUrlOf } from "../../../lib/adapters/git/remote.ts";
import { BAND, FLUSH, packet } from "../../../lib/adapters/git/wire.ts";
import { systemClock } from "../../../lib/adapters/system-clock.ts";
import { onBand } from "../../../lib/sandbox/git/side-band.ts";
import { RATE_LIMITS } from "../../../lib/sandbox/mod.ts";
import { serveGit } from "../../support/git-backend.js";
import { seeded } from "../../support/random.js";
import { createWorld, HOUR, isPush, REPO, scratch, storedValue, times } from "../../support/world.js";

const REF = "refs/fleetgate/key";
const isRead = ({ git }) => git === "read";
const failureOf = (work) =>
  work.then(
    () => ({ message: "nothing failed" }),
    (error) => error,
  );
const rejected = (reason) => {
  const report = Buffer.concat([packet("unpack ok\n"), packet(`ng ${REF} ${reason}\n`), FLUSH]);
  return { status: 200, body: Buffer.concat([...onBand(BAND.data, report), FLUSH]) };
};

/** A test on a manual clock. `open` gives the store as another host sees it. */
function test(title, body, sandbox) {
  t.test(title, (t) => {
    const world = createWorld(sandbox);
    const open = (given) => connect(world.options(given)).boardOf(REPO).store;
    return world.run(body(t, { ...world, open, store: open() }));
  });
}

t.test("git is served beside the API", async (t) => {
  t.same(
    ["https://api.github.com", "https://api.acme.ghe.com", "https://api.corp.example/api/v3"].map((api) =>
      gitUrlOf(api, "a/b"),
    ),
    ["https://github.com/a/b.git", "https://acme.ghe.com/a/b.git", "https://api.corp.example/a/b.git"],
  );
});

test("a swap is one push, and a value is fetched once", async (t, { github, store, open }) => {
  await store.swap("key", undefined, "1");
  const other = open();
  for (const reader of [store, other, other]) t.equal((await reader.read("key")).value, "1");
  t.same(
    github.requests.map(({ git, points }) => `${git} ${points}`),
    ["push 0", ...Array(4).fill("read 0")],
  );
});

test("it works through a stop, and counts in no ledger", async (t, { github, options, clock }) => {
  const connection = connect(options());
  await connection.pacer.read(connection);
  await connection.brake.pull(HOUR);
  const start = clock.now();
  t.ok(await connection.boardOf(REPO).store.swap("key", undefined, "1"));
  t.equal((await connection.boardOf(REPO).store.read("key")).value, "1");
  t.equal(clock.now(), start);
  t.same((await connection.pacer.read(connection)).state.sent, []);
  t.equal(github.requests.filter(isPush).length, 2, "one tells of the stop");
});

test("the time is GitHub's", async (t, { open, clock }) => {
  const { now } = await open({ clock: { ...clock, now: () => clock.now() - HOUR } }).read("key");
  t.ok(Math.abs(now - clock.now()) < 1000);
});

test("reads share a request, but never one that left before they were called", async (t, {
  github,
  store,
  open,
  clock,
}) => {
  const slow = async (_, proceed) => {
    const response = await proceed();
    await clock.sleep(5000);
    return response;
  };
  github.inject({ when: isRead, fault: slow });
  const early = store.read("key");
  await clock.sleep(1);
  await open().swap("key", undefined, "1");
  const reads = await Promise.all([early, ...times(5, () => store.read("key"))]);
  t.strictSame(
    reads.map(({ value }) => value),
    [undefined, ...Array(5).fill("1")],
  );
  t.equal(github.requests.filter(isRead).length, 3);
});

test(
  "a read that lags takes back neither a win nor a loss",
  async (t, { github, store, open }) => {
    await store.swap("key", await store.swap("key", undefined, "1"), "2");
    t.equal((await store.read("key")).value, "2");
    const rival = open();
    t.equal(await rival.swap("key", undefined, "3"), undefined);
    t.equal(github.requests.at(-1).lost, true);
    t.equal((await rival.read("key")).value, "2");
  },
  { refLagMs: 800 },
);

test("a read is tried four times within two seconds", async (t, { github, store, clock }) => {
  const start = clock.now();
  for (const fault of ["drop-reply", { status: 502 }, { status: 200, body: "<html>" }])
    github.inject({ fault });
  t.hasStrict(await store.read("key"), { value: undefined });
  t.equal(clock.now() - start, 1750);
  github.inject({ fault: { status: 200, body: "000eversion 2\n0000" }, times: 4 });
  t.equal((await failureOf(store.read("key"))).code, "github-failed");
});

test("a pause that git asks for is kept, and nobody waits it out", async (t, { github, store, clock }) => {
  github.inject({ fault: RATE_LIMITS.restRetryAfterOnly.reply(clock.now(), 60) });
  t.equal((await failureOf(store.read("key"))).code, "github-failed");
  t.equal(github.requests.length, 1);
  await clock.sleep(60_000);
  t.ok(await store.swap("key", undefined, "1"));
});

test("a lost reply is unknown, and a fault that lasts is thrown", async (t, { github, repo, store }) => {
  github.inject({ fault: "drop-reply" });
  t.equal(await store.swap("key", undefined, "1"), undefined);
  t.equal(storedValue(repo, "key"), "1");
  const { version } = await store.read("key");
  github.inject({ fault: rejected("failure"), times: 6 });
  for (let i = 0; i < 5; i++) t.equal(await store.swap("key", version, "2"), undefined);
  t.equal((await failureOf(store.swap("key", version, "2"))).code, "github-failed");
});

test("a rejected token is replaced", async (t, { github, open }) => {
  const issued = [];
  const store = open({ token: async () => issued[issued.push(github.addToken("fleet")) - 1] });
  await store.read("key");
  github.revokeToken(issued[0]);
  t.ok(await store.swap("key", undefined, "1"));
  t.same(
    github.requests.filter(isPush).map(({ status }) => status),
    [401, 200],
  );
  t.equal((await failureOf(open({ token: "not-a-token" }).read("key"))).code, "bad-token");
});

test("credentials that a server echoes are masked", async (t, { open }) => {
  const fetch = async (_, { headers }) => new Response(`No ${headers.authorization}`, { status: 400 });
  const { message } = await failureOf(open({ fetch }).read("key"));
  t.ok(message.endsWith("(No Basic [secret])"), message);
});

test("a renamed repository is followed, on the same origin only", async (t, { github, store }) => {
  const renamed = github.addRepo("acme/store");
  const moveTo = (origin) => {
    const location = `${origin}/acme/store.git/git-receive-pack`;
    github.inject({ when: isPush, fault: { status: 301, headers: { location } } });
  };
  for (const origin of ["https://elsewhere.example", "https://["]) {
    moveTo(origin);
    t.equal((await failureOf(store.swap("key", undefined, "1"))).code, "store-unavailable");
  }
  t.equal(storedValue(renamed, "key"), undefined);
  moveTo("https://github.com");
  t.ok(await store.swap("key", undefined, "1"));
  t.equal(storedValue(renamed, "key"), "1");
});

const refusing =
  (fault) =>
  ({ github }) =>
    void github.inject({ when: isPush, fault });
for (const [title, arrange, cause, fix, details] of [
  [
    "a reader",
    ({ github }) => ({ token: github.addUser("reader").token }),
    /may not push/,
    /write access/,
    { readOnly: true },
  ],
  ["a missing repository", () => ({ store: "github:acme/typo" }), /does not exist/, /Check the name/, {}],
  [
    "an empty repository",
    ({ repo }) => void Object.assign(repo, { empty: true }),
    /is empty/,
    /first commit/,
    { readOnly: true },
  ],
  [
    "SAML",
    refusing({ status: 403, body: "The `acme' organization has enabled or enforced SAML SSO." }),
    /single sign-on/,
    /Authorize/,
    { refusedBy: "saml", readOnly: true },
  ],
  [
    "a proxy",
    refusing({ status: 403, body: "Only branches" }),
    /proxy or sandbox.*Only branches/,
    /Allow git to push/,
    { refusedBy: "proxy", readOnly: true },
  ],
  [
    "a hook",
    refusing(rejected("pre-receive hook declined")),
    /hook declined/,
    /redis/,
    { refusedBy: "server-rule", readOnly: true },
  ],
]) {
  test(`a push refused for ${title} names its cause and fix`, async (t, world) => {
    const error = await failureOf(world.open(arrange(world)).swap("key", undefined, "1"));
    t.ok(cause.test(error.message), error.message);
    t.ok(fix.test(error.fix), error.fix);
    t.strictSame([error.exitCode, error.details], [3, details]);
  });
}

test("it holds 2,000 long reasons, and measures a value in bytes", async (t, { store, open }) => {
  const value = JSON.stringify(times(2000, (number) => ({ number, reason: "語".repeat(4000) })));
  await store.swap("key", undefined, value);
  t.ok((await open().read("key")).value === value);
  const { message } = await failureOf(store.swap("other", undefined, "語".repeat(store.capacity / 2)));
  t.ok(/outgrown 32000000 bytes/.test(message), message);
});

t.test("on real git", async (t) => {
  const { url, close, git } = await serveGit();
  t.teardown(close);
  const { options } = createWorld({ clock: systemClock });
  const open = () =>
    connect(options({ fetch, env: { FLEETGATE_STATE_DIR: scratch(), GITHUB_API_URL: url } })).boardOf(REPO)
      .store;

  await t.test("a commit is sound, has no parents, and says nothing that GitHub could link", async (t) => {
    git(["config", "receive.fsckObjects", "true"]);
    const random = seeded(1);
    const value = JSON.stringify(["Fixes #12, @ada", ...times(20_000, () => random())]);
    const first = await open().swap("key", undefined, value);
    t.not(await open().swap("key", first, value), first);
    t.ok(git(["show", `${REF}:record.json`]) === value);
    t.ok((await open().read("key")).value === value);
    t.equal(
      git(["log", "--format=%an <%ae> %cn <%ce>%P", REF]),
      times(2, () => "fleetgate <store@fleetgate.invalid>").join(" "),
    );
    t.notOk(/[#@/]/.test(git(["log", "--format=%B", REF])));
  });

  await t.test("a record kept in a commit's message opens whole, and can be swapped", async (t) => {
    const value = JSON.stringify({ reason: "é\n\n☕ #12" });
    const readme = git(
      ["hash-object", "-w", "--stdin"],
      "Leases of fleetgate. The record is the commit's message.\n",
    );
    const tree = git(["mktree"], `100644 blob ${readme}\tREADME\n`);
    const version = git(["commit-tree", tree], `fleetgate k3x9a0b1c2d3\n\n${value}`);
    git(["update-ref", "refs/fleetgate/old", version]);
    t.hasStrict(await open().read("old"), { value, version });
    t.ok(await open().swap("old", version, "2"));
  });

  await t.test("a server that hides the refs is a refusal, not a loss", async (t) => {
    git(["config", "receive.hideRefs", "refs/fleetgate"]);
    const { details } = await failureOf(open().swap("hidden", undefined, "1"));
    t.strictSame(details, { refusedBy: "server-rule", readOnly: true });
  });
});
