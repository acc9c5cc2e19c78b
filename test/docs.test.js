import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import t from "tap";
import { parse } from "../lib/cli/parse.ts";
import { createFleet } from "../mod.ts";
import { serveWorld, start } from "./support/cli.js";
import { matches } from "./support/match.js";
import { createWorld, scratch } from "./support/world.js";

const PAGES = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)].map((path) => ({
  path,
  text: readFileSync(path, "utf8"),
}));

const blocks = (language) =>
  PAGES.flatMap(({ path, text }) =>
    [...text.matchAll(new RegExp(`^\`\`\`${language}\n([\\s\\S]*?)^\`\`\``, "gm"))].map(([, code]) => ({
      path,
      code,
    })),
  );

/** A folder in which `fleetgate` and Octokit can be imported, as in a user's project. */
function project() {
  const cwd = scratch();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/fleetgate"));
  symlinkSync(resolve("node_modules/@octokit"), join(cwd, "node_modules/@octokit"));
  return cwd;
}

t.test("every JavaScript example runs", async (t) => {
  for (const { path, code } of blocks("js")) {
    const { host, ticket } = await serveWorld(t);
    ticket();
    const { cwd, env } = host({ cwd: project(), config: { pace: { gap: "5ms" } } });
    matches(
      t,
      await start(process.execPath, ["--input-type=module", "-e", code], { cwd, env }),
      { status: 0, stderr: /^$/ },
      path,
    );
  }
});

t.test("every JSON example is a Stroke that is sent, or a config that loads", async (t) => {
  for (const { path, code } of blocks("json").filter(({ code }) => !code.includes('"met"'))) {
    const { ticket, worker } = createWorld();
    const cwd = scratch();
    writeFileSync(join(cwd, "fleetgate.json"), code);
    if (!code.includes('"actions"')) t.doesNotThrow(() => createFleet({ cwd, env: {} }), path);
    else {
      while (ticket().number < 12);
      await t.resolves(worker().write(JSON.parse(code)), path);
    }
  }
});

t.test("every command line parses", async (t) => {
  for (const { path, code } of blocks("sh")) {
    for (const [, line] of code.matchAll(/^\s*fleetgate ((?:"[^"\n]*"|[^#|\n])*)/gm)) {
      const words = line.match(/"\$\(.*\)"|"[^"]*"|\S+/g);
      const end = words.includes("--") ? words.indexOf("--") : words.length;
      t.ok(parse(words.slice(0, end), words.slice(end + 1)), `${path}: ${line}`);
    }
  }
});

t.test("no page fetches fleetgate by its name, which is not this project's on npm", async (t) => {
  const byName =
    /\b(?:npx|bunx|dlx|(?:npm|pnpm|yarn|bun|deno) (?:i|install|add|exec))(?: -\S+)* fleetgate(?![\w./-])|npm:fleetgate|"npx",[^\]]*"fleetgate"/;
  for (const { path, text } of PAGES) t.equal(byName.exec(text)?.[0], undefined, path);
});

t.test("every link between pages leads somewhere", async (t) => {
  const anchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const { path, text } of PAGES) {
    for (const [, file, fragment] of text
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!https?:)([^)#]+)(?:#([^)]+))?\)/g)) {
      const target = join(dirname(path), file);
      const found =
        existsSync(target) &&
        (!fragment ||
          readFileSync(target, "utf8")
            .match(/^#+ .*/gm)
            .map(anchor)
            .includes(fragment));
      t.ok(found, `${path} → ${file}`);
    }
  }
});
