// What a git server sends: pkt-lines, side-bands, packs, and the objects in them.
import assert from "node:assert";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { connect } from "../../../lib/adapters/connect.ts";
import { BAND, FLUSH, idOf, packet, readPackets, writePack } from "../../../lib/adapters/git/wire.ts";
import { commitValue } from "../../../lib/adapters/stores/value-commit.ts";
import { onBand } from "../../../lib/sandbox/git/side-band.ts";
import { createWorld, REPO, storedValue, storeValue, times } from "../../support/world.js";
import { damagedBytes } from "../damage.js";

const VALUE = JSON.stringify({ entries: times(40, (number) => ({ number, holder: "☕" })) });
const STATUSES = [204, 301, 302, 307, 400, 401, 403, 404, 408, 429, 500, 503];
const HEADERS = ["location", "retry-after", "x-ratelimit-reset", "x-ratelimit-remaining", "date"];
const HEADER_VALUES = [
  "",
  "0",
  "-1",
  "1e999",
  "soon",
  "/",
  "//",
  "http://[",
  "Thu, 01 Jan 1970 00:00:00 GMT",
];
const STRAY_PACKETS = [
  ...["0000", "0001", "0002", "0003", "0004"].map((digits) => Buffer.from(digits)),
  ...["ERR no", "\x01", "\x02Counting\r", "\x03fatal", "\x04?", "packfile\n"].map((text) => packet(text)),
];
const [BLOB, OFFSET_DELTA, REF_DELTA] = [3, 6, 7];

const storeOf = (world, fetch) => connect(world.options({ fetch })).boardOf(REPO).store;

/** A message that is still made of pkt-lines, but has one more, one fewer, or a damaged one. */
function damagedPackets(random, bytes) {
  const payloads = readPackets(bytes).packets;
  const at = random.below(payloads.length);
  const packets = payloads.map((payload) => packet(payload));
  const instead = random.pick([
    () => [],
    () => [packets[at], packets[at]],
    () => [random.pick(STRAY_PACKETS), packets[at]],
    () => [packet(damagedBytes(random, payloads[at]))],
  ]);
  return Buffer.concat([...packets.toSpliced(at, 1, ...instead()), FLUSH]);
}

async function damagedReply(random, response) {
  const bytes = Buffer.from(await response.arrayBuffer());
  if (random.chance(0.8)) return new Response(random.pick([damagedBytes, damagedPackets])(random, bytes));
  const status = random.pick(STATUSES);
  const headers = times(2, () => [random.pick(HEADERS), random.pick(HEADER_VALUES)]);
  return new Response(status === 204 ? null : bytes, { status, headers: Object.fromEntries(headers) });
}

/** Whatever the sandbox's replies turn into, the store reads no other value, and claims no swap that it lost. */
export function gitReplies(random) {
  const world = createWorld();
  let sent;
  async function fetch(url, init) {
    const response = await world.github.fetch(url, init);
    if (!response.ok || random.chance(0.3)) return response;
    const damaged = await damagedReply(random, response);
    sent.push([damaged.status, ...damaged.headers, await damaged.clone().text()]);
    return damaged;
  }
  return {
    // The replies are noted in the input as they are made, so that a finding shows them.
    make: () => ({ rival: random.chance(0.5), sent: [] }),
    async read(input) {
      ({ sent } = input);
      world.github.requests.length = 0;
      storeValue(world.repo, "key", VALUE);
      const store = storeOf(world, fetch);
      const { value, version, now } = await world.run(store.read("key"));
      // A listing with the ref's name damaged is a sound listing without the ref. A swap from there must lose.
      assert.equal(value, version && VALUE);
      assert(Number.isFinite(now));
      if (input.rival) storeValue(world.repo, "key", "the rival's");
      const won = await world.run(store.swap("key", version, "ours"));
      if (won) assert.equal(storedValue(world.repo, "key"), "ours");
    },
  };
}

/** Seven bits to a byte, lowest first, as git writes a size. */
const varying = (size) => (size < 128 ? [size] : [128 | (size % 128), ...varying(Math.floor(size / 128))]);

function entry(code, data, base = [], size = data.length) {
  const lead = (code << 4) | (size % 16);
  const header = size < 16 ? [lead] : [128 | lead, ...varying(Math.floor(size / 16))];
  return Buffer.concat([Buffer.from(header), Buffer.from(base), deflateSync(data)]);
}

/** A pack of `objects`, followed by deltas, which may be damaged, lie about their size, or come in a flood. */
function awkwardPack(random, objects) {
  const base = Buffer.alloc(40, "base");
  const baseId = Buffer.from(idOf({ type: "blob", data: base }), "hex");
  const maybeDamaged = (bytes) => (random.chance(0.1) ? damagedBytes(random, bytes) : bytes);
  const size = (right) => (random.chance(0.03) ? 2 ** random.below(60) : right);
  // It copies the first 30 bytes of the base, and adds two.
  const delta = () => maybeDamaged(Buffer.from([base.length, ...varying(size(32)), 0x90, 30, 2, 33, 33]));
  const whole = entry(BLOB, base, [], size(base.length));
  const entries = [
    [1, entry(REF_DELTA, delta(), baseId)],
    [1, whole],
    [1, entry(OFFSET_DELTA, delta(), [whole.length])],
  ];
  if (random.chance(0.02)) {
    const flood = random.pick([entry(BLOB, Buffer.alloc(0)), entries[0][1]]);
    const copies = 2 ** random.below(20);
    entries.push([copies, Buffer.alloc(copies * flood.length, flood)]);
  }
  const body = Buffer.concat([writePack(objects).subarray(0, -20), ...entries.map(([, bytes]) => bytes)]);
  body.writeUInt32BE(objects.length + entries.reduce((sum, [copies]) => sum + copies, 0), 8);
  // Without a checksum that fits, the reader would stop before it met the damage.
  const damaged = maybeDamaged(body);
  return Buffer.concat([damaged, createHash("sha1").update(damaged).digest()]);
}

/** The store's commit, or one that someone else pushed, whose tree or own text is damaged. */
function awkwardCommit(random) {
  const [commit, tree, blob] = commitValue(VALUE, "nonce", 0).objects;
  if (random.chance(0.7)) return { sound: true, objects: [commit, tree, blob] };
  const damaged = ({ type, data }) => ({ type, data: damagedBytes(random, Buffer.from(data)) });
  const other = damaged(tree);
  const above = { type: "commit", data: Buffer.from(`${commit.data}`.replace(idOf(tree), idOf(other))) };
  return { objects: random.pick([[above, other, blob], [damaged(commit), tree, blob], [blob], [tree]]) };
}

/** A pack is read or refused, and a commit of the store's own gives its value or none. */
export function gitPacks(random) {
  const world = createWorld();
  return {
    make() {
      const { sound, objects } = awkwardCommit(random);
      return { sound, id: idOf(objects[0]), pack: awkwardPack(random, objects) };
    },
    async read({ sound, id, pack }) {
      const listing = Buffer.concat([packet(`${id} refs/fleetgate/key\n`), FLUSH]);
      const packfile = Buffer.concat([packet("packfile\n"), ...onBand(BAND.data, pack), FLUSH]);
      const fetch = async (_, { body }) =>
        new Response(Buffer.from(body).includes("ls-refs") ? listing : packfile);
      const { value } = await world.run(storeOf(world, fetch).read("key"));
      assert(sound ? value === VALUE : typeof value === "string");
    },
  };
}
