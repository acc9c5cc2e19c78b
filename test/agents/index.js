// `npm run test:agents`: installs the real agents, then runs the recipes where they can reach only loopback.
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import envPaths from "env-paths";
import which from "which";
import { AGENTS } from "./agents.js";

const missing = ["unshare", "ip", "git", "gh"].filter((name) => !which.sync(name, { nothrow: true }));
if (missing.length > 0) {
  console.error(`The test of real agents needs Linux, and these on PATH: ${missing.join(", ")}.`);
  process.exit(2);
}

function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { stdio: "inherit", ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

// They weigh hundreds of megabytes, so they are kept between runs, and are no dependencies of the project.
const { cache } = envPaths("fleetgate-agents", { suffix: "" });
const releases = Object.values(AGENTS).map(({ release }) => release);
const flags = ["--prefix", cache, "--save-exact", "--prefer-offline", "--no-audit", "--no-fund"];
run("nice", ["npm", "install", ...flags, ...releases]);

const recipes = fileURLToPath(new URL("recipes.js", import.meta.url));
const inside = [
  "sh",
  "-c",
  'ip link set lo up && exec "$@"',
  "sh",
  process.execPath,
  "--import=tsx",
  recipes,
];
// Only PATH is handed on, so no key or setting of the caller's reaches an agent.
run("unshare", ["--net", "--map-root-user", ...inside], {
  env: { PATH: [join(cache, "node_modules/.bin"), process.env.PATH].join(delimiter) },
});
