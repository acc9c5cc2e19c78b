// npm run bench [-- NAME...]
import { cpus } from "node:os";

const ALL = [
  "frontier",
  "markdown",
  "pace",
  "claims",
  "gate",
  "run",
  "night",
  "plans",
  "start-up",
  "commands",
];
const names = process.argv.length > 2 ? process.argv.slice(2) : ALL;

console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}`);
for (const name of names) {
  console.log(`\n## ${name}`);
  await import(`./${name}.js`);
}
