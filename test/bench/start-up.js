import { BIN, serveWorld, start } from "../support/cli.js";
import { median, printTable, round, scoped, succeeded, timed } from "./measure.js";

const COMMANDS = {
  "`node -e 0`": ["-e", "0"],
  "`--version`": [BIN, "--version"],
  "`pace status`": [BIN, "pace", "status"],
  "`--help`": [BIN, "--help"],
  "import the library": [
    "--input-type=module",
    "-e",
    `import "${new URL("../../dist/mod.js", import.meta.url)}"`,
  ],
};

await scoped(async (t) => {
  const config = { priority: ["p0"], pace: { gap: "2s" }, gate: { cap: 8 } };
  const cli = (await serveWorld(t)).host({ config });
  await succeeded(cli("pace status"));
  // Variables such as NODE_EXTRA_CA_CERTS slow every start of Node, so both ways are shown.
  const environments = { "This shell": { ...process.env, ...cli.env }, "Empty environment": cli.env };
  const rows = {};
  for (const [where, env] of Object.entries(environments)) {
    const samples = Object.fromEntries(Object.keys(COMMANDS).map((name) => [name, []]));
    for (let turn = 0; turn < 51; turn++) {
      for (const [name, args] of Object.entries(COMMANDS))
        samples[name].push(
          await timed(() => succeeded(start(process.execPath, args, { cwd: cli.cwd, env }))),
        );
    }
    for (const [name, ms] of Object.entries(samples)) {
      rows[name] = {
        Command: name,
        ...rows[name],
        [where]: `${round(median(ms), 1)} ms, ${round(median(ms) / median(samples["`node -e 0`"]))}×`,
      };
    }
  }
  printTable(Object.values(rows));
});
