import { Buffer } from "node:buffer";
import t from "tap";
import { readPack, readPackets, writePack } from "../../../lib/adapters/git/wire.ts";
import { serveGit } from "../../support/git-backend.js";
import { times } from "../../support/world.js";

t.test("git's packs are read, with either kind of delta", async (t) => {
  const { close, git, bytes } = await serveGit();
  t.teardown(close);
  const lines = times(20_000, (i) => `line ${i * 7919}\n`);
  const texts = times(6, (i) => lines.toSpliced(i * 3000, i * 10, `change ${i}\n`).join(""));
  const ids = texts.map((text) => git(["hash-object", "-w", "--stdin"], text));
  const total = texts.join("").length;
  const whole = bytes(["pack-objects", "-q", "--stdout", "--window=0"], `${ids.join("\n")}\n`);
  for (const flags of [[], ["--delta-base-offset"]]) {
    const pack = bytes(["pack-objects", "-q", "--stdout", ...flags], `${ids.join("\n")}\n`);
    t.ok(pack.length < whole.length / 3, "it has deltas");
    const objects = readPack(pack, 2 * total);
    t.ok(ids.every((id, i) => `${Buffer.from(objects.get(id).data)}` === texts[i]));
    t.throws(() => readPack(pack, total / 2), /inflates to more than/);
  }
});

t.test("what is damaged, cut short or too large is refused", async (t) => {
  const pack = writePack([{ type: "blob", data: new Uint8Array(1000) }]);
  t.equal(readPack(pack, 1000).size, 1);
  t.throws(() => readPack(pack, 999), /inflates to more than 999 bytes/);
  t.throws(() => readPack(pack.subarray(0, -1), 1000), /damaged/);
  const empties = (count) => writePack(times(count, () => ({ type: "blob", data: new Uint8Array() })));
  t.equal(readPack(empties(2000), 1000).size, 1);
  t.throws(() => readPack(empties(2001), 1000), /more than 2000 objects/);
  for (const text of ["", "0009abc", "0007abc", "<html>"])
    t.throws(() => readPackets(Buffer.from(text)), /cut short/);
  t.throws(() => readPackets(Buffer.from("000aERR no")), /^no$/);
});
