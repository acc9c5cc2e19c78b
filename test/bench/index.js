// npm run bench [-- NAME[:PART,...]...] [--operations]
import { cpus } from "node:os";
import { parseArgs } from "node:util";

const ALL = [
  "frontier",
  "commands",
  "start-up",
  "proxy",
  "history",
  "markdown",
  "gate",
  "fleet",
  "night",
  "rework",
];
const { values, positionals } = parseArgs({
  options: { operations: { type: "boolean" } },
  allowPositionals: true,
});

console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}`);
for (const wanted of positionals.length > 0 ? positionals : ALL) {
  const [name, ...parts] = wanted.split(/[:,]/);
  console.log(`\n## ${name}`);
  const section = await import(`./${name}.js`);
  await section.default?.(parts, values);
}
