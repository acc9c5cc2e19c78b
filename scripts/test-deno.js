// Runs the core's tests on Deno. Each file prints TAP, and fails by its exit status.
import { readdirSync } from "node:fs";
import { x } from "tinyexec";

const files = readdirSync("test/core", { recursive: true }).filter((name) => name.endsWith(".test.js"));
for (const file of files.map((name) => `test/core/${name}`)) {
  const { exitCode, stdout, stderr } = await x("deno", [
    "run",
    "-A",
    "--no-check",
    "--preload",
    "./test/support/deno-preload.js",
    file,
  ]);
  const passed = exitCode === 0 && /^ok /m.test(stdout) && !/^\s*not ok /m.test(stdout);
  console.log(passed ? `ok - ${file} on Deno` : `${stdout}${stderr}\nnot ok - ${file} on Deno`);
  if (!passed) process.exitCode = 1;
}
