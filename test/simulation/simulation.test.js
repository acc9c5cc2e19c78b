import t from "tap";
import { patched } from "./bundle.js";
import { JUDGES } from "./judges/index.js";
import { playSeeds } from "./runner.js";
import { SAFEGUARDS } from "./safeguards.js";

const SEEDS = [...Array(10).keys()];

t.test("every promise holds under faults, and a seed replays exactly", async (t) => {
  const [again, ...results] = await playSeeds([0, ...SEEDS]);
  for (const { seed, broken } of results) t.same(broken, [], `npm run simulate -- --from ${seed} --trace`);
  t.equal(again.digest, results[0].digest);
  t.equal(new Set(results.map(({ digest }) => digest)).size, SEEDS.length);
});

t.test("each promise has a safeguard to take out, and its patch still fits the source", async (t) => {
  const safeguards = Object.values(SAFEGUARDS);
  t.same([...new Set(safeguards.map(({ promise }) => promise))], Object.keys(JUDGES));
  for (const { patches } of safeguards)
    for (const { file } of patches) t.not(patched(file, patches), patched(file, []), file);
});

t.test("a seed turns red without a safeguard", async (t) => {
  const { promise, patches } = SAFEGUARDS["shared-pace"];
  const isRed = ({ broken }) => broken.some((breach) => breach.promise === promise);
  t.ok((await playSeeds(SEEDS, { patches, onResult: isRed })).some(isRed));
});
