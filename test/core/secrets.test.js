import t from "tap";
import {
  mapStrings,
  masking,
  passwordsIn,
  spellingsOf,
  withoutCredentials,
  withoutTokens,
} from "../../lib/core/secrets.ts";
import { clip } from "../../lib/core/words.ts";

const each = (t, act, rows) => {
  for (const [input, expected] of rows) t.strictSame(act(input), expected, JSON.stringify(input));
};

t.test("a secret is spelt plainly, for a URL and for JSON, unless it is an ordinary word", async (t) => {
  each(t, spellingsOf, [
    [" hunter2\n", ["hunter2"]],
    ['p@ss"é1', ['p@ss"é1', "p%40ss%22%C3%A91", 'p@ss\\"é1']],
    ["a1-b2", []],
    ["a1-b2c", ["a1-b2c"]],
    ["Fleetgate", []],
    ["fleetgates", ["fleetgates"]],
    ["123456789", []],
    ["1234567890", ["1234567890"]],
    ["two words", ["two words", "two%20words"]],
    [
      "-----BEGIN RSA PRIVATE KEY-----\r\nline1x\\nline2x\\r\\nline3x-----END RSA PRIVATE KEY-----",
      ["line1x", "line2x", "line3x"],
    ],
  ]);
});

t.test("passwords are found in an address, well formed or not", async (t) => {
  each(t, passwordsIn, [
    ["redis://db:6379/0", []],
    ["redis://me:a%40b@db", ["a%40b", "a@b"]],
    ["redis://:a@b:c/d%@db", ["a@b:c/d%"]],
    [" redis//alone@db", ["alone"]],
    ["me:pw@db", ["pw"]],
    ["redis://db?Password=one&pass=two", ["one", "two"]],
    ["redis://:one@db?password=two", ["one", "two"]],
  ]);
});

t.test(
  "of what may be an address with a password, only the scheme and a plain server are quoted",
  async (t) => {
    each(t, withoutCredentials, [
      ["rediz://:pw@db", "rediz://…@db"],
      ["redis:/:p@w@db.test:6379/10", "redis:/…@db.test:6379"],
      ["redis//pw@db", "redis//…@db"],
      ["https://pw@db", "https://…@db"],
      ["me:pw@db", "…@db"],
      ["rediz://:pw", "rediz://…"],
      ["rediz://db:6379@pw", "rediz://…"],
      ["rediz://db?password=p@w", "rediz://…"],
      ["rediz://:p@w db", "rediz://…"],
      ["db,pass=pw", "…"],
      ["db:6379:pw", "…"],
      ['"redis-cli -a pw"', "…"],
      ...["redis", "3 s", "@ada", "github:acme", "https://github.com:443/acme/shop"].map((text) => [
        text,
        text,
      ]),
    ]);
  },
);

t.test("masking", async (t) => {
  const long = "ghp_0123456789abcdef";
  const masks = [
    ["n.ter2", "S"],
    ["0123456789a", "E"],
    ["abcdef012345", "W"],
    [long, "T"],
    [`${long}gh`, "U"],
    ["aaaaaaaab-cdef", "A"],
  ];
  each(t, masking(new Map(masks)), [
    [`x${long}y ${long}gh`, "xTy U"],
    ["n.ter2, (n.ter2) \\nn.ter2", "S, (S) \\nS"],
    ["nxter2 an.ter2 n.ter23 \\n.ter2", "nxter2 an.ter2 n.ter23 \\n.ter2"],
    ["f0123456789af fabcdef012345f", "f0123456789af fWf"],
    [`${clip(`see ${long}`, 13)} and ${clip(long, 19)} ghp_01234`, "see U… and U… ghp_01234"],
    ["ghp_012… ghp_01234x…", "ghp_012… ghp_01234x…"],
    ["aaaaaaaaab…", "aA…"],
  ]);
  t.equal(masking(new Map())("a…"), "a…");
});

t.test("strings are changed throughout plain data, which is copied only where it changes", async (t) => {
  const upper = (value) => mapStrings(value, (text) => text.toUpperCase());
  const same = { list: ["A", null, Number.NaN], other: Object.assign(new Date(0), { name: "a" }) };
  same.self = same;
  t.equal(upper(same), same);
  const shared = ["a", "b"];
  const given = { one: shared, two: shared, n: 1 };
  t.strictSame(upper(given), { one: ["A", "B"], two: ["A", "B"], n: 1 });
  t.strictSame(given, { one: ["a", "b"], two: ["a", "b"], n: 1 });
});

t.test("a GitHub token is known by its shape, and a word that begins like one is not", async (t) => {
  const tail = "a1B2".repeat(5);
  each(t, withoutTokens, [
    [`ghp_${tail} ghu_${tail}x`, "[token] [token]"],
    [`me:github_pat_${tail}_${tail}@host`, "me:[token]@host"],
    [`ghs_1234_${tail}.a-b.c.`, "[token]."],
    [`ghp_${tail.slice(1)}`, `ghp_${tail.slice(1)}`],
    ["highs_and_lows_of_the_whole_year", "highs_and_lows_of_the_whole_year"],
  ]);
});
