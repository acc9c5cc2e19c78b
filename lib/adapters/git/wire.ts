// Git's wire format: pkt-lines, side-bands, objects and packs. See gitprotocol-common(5) and gitformat-pack(5).
// The libraries that read packs need a file system to index them in, and bound nothing that they inflate.
import { Buffer } from "node:buffer";
import { deflateSync, inflateSync } from "node:zlib";
import { sha1 } from "@noble/hashes/legacy";
import { bytesToHex } from "@noble/hashes/utils";

/** The id that stands for an absent ref. */
export const NO_OBJECT = "0".repeat(40);
/** Ends a message. */
export const FLUSH = Buffer.from("0000");
/** Ends a section of a message. */
export const DELIMITER = Buffer.from("0001");
/** The channels of a side-band. */
export const BAND = { data: 1, progress: 2, error: 3 } as const;

const LENGTH_DIGITS = 4;
const ID_BYTES = 20;
const PACK_HEADER_BYTES = 12;
/** An object takes time and a buffer however small it is, so a cap on bytes is not enough. A store's commit has three. */
const MOST_OBJECTS = 2000;
const TYPE_CODES = { commit: 1, tree: 2, blob: 3, tag: 4 } as const;
const TYPES = Object.keys(TYPE_CODES) as GitObject["type"][];
const OFFSET_DELTA = 6;
const REF_DELTA = 7;
/** In a number of varying length, the bit that says another byte follows. */
const MORE = 0x80;

/** A commit, tree, blob or tag. */
export interface GitObject {
  readonly type: "commit" | "tree" | "blob" | "tag";
  readonly data: Uint8Array;
}

/** Objects by their ids. */
export type Objects = ReadonlyMap<string, GitObject>;

const bufferOf = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** One pkt-line. */
export function packet(payload: string | Uint8Array): Buffer {
  const bytes = typeof payload === "string" ? Buffer.from(payload) : payload;
  const length = (bytes.length + LENGTH_DIGITS).toString(16).padStart(LENGTH_DIGITS, "0");
  return Buffer.concat([Buffer.from(length), bytes]);
}

/** The payloads of the pkt-lines before the first flush, and the bytes after it. Throws if there is no flush. */
export function readPackets(message: Uint8Array): { packets: Buffer[]; rest: Buffer } {
  const bytes = bufferOf(message);
  const packets: Buffer[] = [];
  for (let at = 0; ; ) {
    const digits = bytes.toString("latin1", at, at + LENGTH_DIGITS);
    const length = Number.parseInt(digits, 16);
    if (!/^[\da-f]{4}$/i.test(digits) || at + length > bytes.length)
      throw new Error("the message is cut short, or is not git's");
    if (length === 0) return { packets, rest: bytes.subarray(at + LENGTH_DIGITS) };
    const payload = bytes.subarray(at + LENGTH_DIGITS, at + length);
    if (payload.toString("latin1", 0, 4) === "ERR ") throw new Error(lineOf(payload).slice(4));
    if (payload.length > 0) packets.push(payload);
    at += Math.max(length, LENGTH_DIGITS);
  }
}

/** A payload as text, less its line break. */
export const lineOf = (payload: Buffer): string => payload.toString().replace(/\n$/, "");

/** All that was sent on one channel of a side-band. */
export function readBand(packets: readonly Buffer[], band: number): Buffer {
  return Buffer.concat(
    packets.filter((payload) => payload[0] === band).map((payload) => payload.subarray(1)),
  );
}

/** The id by which git knows an object. */
export function idOf({ type, data }: GitObject): string {
  return bytesToHex(sha1.create().update(`${type} ${data.length}\0`).update(data).digest());
}

/** A tree that holds one file. */
export function treeWith(name: string, blob: GitObject): GitObject {
  return {
    type: "tree",
    data: Buffer.concat([Buffer.from(`100644 ${name}\0`), Buffer.from(idOf(blob), "hex")]),
  };
}

/** The ids of a tree's entries, by name, as far as they can be read. */
export function readTree({ data }: GitObject): Map<string, string> {
  const bytes = bufferOf(data);
  const entries = new Map<string, string>();
  for (let at = 0; at < bytes.length; ) {
    const nameEnd = bytes.indexOf(0, at);
    if (nameEnd < 0) break;
    const name = bytes.toString("utf8", bytes.indexOf(" ", at) + 1, nameEnd);
    at = nameEnd + 1 + ID_BYTES;
    entries.set(name, bytes.toString("hex", nameEnd + 1, at));
  }
  return entries;
}

/** A commit with at most one parent. `author` is `Name <email>`, and `at` is in Unix milliseconds. */
export function commitWith(
  tree: GitObject,
  author: string,
  at: number,
  message: string,
  parent?: string,
): GitObject {
  const signature = `${author} ${Math.floor(at / 1000)} +0000`;
  const text = `tree ${idOf(tree)}\n${parent ? `parent ${parent}\n` : ""}author ${signature}\ncommitter ${signature}\n\n${message}`;
  return { type: "commit", data: Buffer.from(text) };
}

/** The ids that a commit names, and its message. */
export function readCommit({ data }: GitObject): { tree: string; parents: string[]; message: string } {
  const text = bufferOf(data).toString();
  const headers = text.slice(0, text.indexOf("\n\n"));
  return {
    tree: /^tree (\w+)/.exec(headers)?.[1] ?? NO_OBJECT,
    parents: headers.match(/(?<=^parent )\w+/gm) ?? [],
    message: text.slice(headers.length + 2),
  };
}

/** A pack of whole objects. */
export function writePack(objects: readonly GitObject[]): Buffer {
  const header = Buffer.alloc(PACK_HEADER_BYTES);
  header.write("PACK");
  header.writeUInt32BE(2, 4);
  header.writeUInt32BE(objects.length, 8);
  const entries = objects.flatMap(({ type, data }) => {
    const lead = [(TYPE_CODES[type] << 4) | (data.length & 0x0f)];
    for (let size = data.length >>> 4; size > 0; size >>>= 7) lead.push(size & 0x7f);
    return [
      Buffer.from(lead.map((byte, i) => (i < lead.length - 1 ? byte | MORE : byte))),
      deflateSync(data),
    ];
  });
  const body = Buffer.concat([header, ...entries]);
  return Buffer.concat([body, sha1(body)]);
}

/** Reads bytes in order. It throws at their end. */
class Cursor {
  readonly bytes: Buffer;
  at: number;

  constructor(bytes: Buffer, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  byte(): number {
    return this.bytes.readUInt8(this.at++);
  }

  take(length: number): Buffer {
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** Seven bits to a byte, lowest first. */
  size(): number {
    for (let size = 0, scale = 1; ; scale *= MORE) {
      const byte = this.byte();
      size += (byte & 0x7f) * scale;
      if (!(byte & MORE)) return size;
    }
  }

  /** Seven bits to a byte, highest first, with one added at each further byte. */
  distance(): number {
    for (let distance = -1; ; ) {
      const byte = this.byte();
      distance = (distance + 1) * MORE + (byte & 0x7f);
      if (!(byte & MORE)) return distance;
    }
  }

  /** A number, lowest byte first, of which only the bytes named by the bits of `present` are written. */
  sparse(present: number): number {
    let value = 0;
    for (let i = 0; present >> i; i++) if ((present >> i) & 1) value += this.byte() * 256 ** i;
    return value;
  }
}

function applyDelta(base: Uint8Array, delta: Buffer, spend: (bytes: number) => void): Buffer {
  const cursor = new Cursor(delta);
  if (cursor.size() !== base.length) throw new Error("a delta does not fit its base");
  const size = cursor.size();
  spend(size);
  const result = Buffer.alloc(size);
  let filled = 0;
  while (cursor.at < delta.length) {
    const instruction = cursor.byte();
    let piece: Uint8Array;
    if (instruction & MORE) {
      const from = cursor.sparse(instruction & 0x0f);
      piece = base.subarray(from, from + (cursor.sparse((instruction >> 4) & 0x07) || 0x10000));
    } else piece = cursor.take(instruction);
    result.set(piece, filled);
    filled += piece.length;
  }
  if (filled !== size) throw new Error("a delta is cut short");
  return result;
}

/** The objects of a pack, with deltas resolved. Throws if it is damaged, has too many, or inflates to more than `maxBytes`. */
export function readPack(bytes: Uint8Array, maxBytes: number): Objects {
  const pack = bufferOf(bytes.subarray(0, -ID_BYTES));
  const checksum = bufferOf(sha1(pack));
  if (pack.toString("latin1", 0, 4) !== "PACK" || !checksum.equals(bytes.subarray(-ID_BYTES)))
    throw new Error("the pack is damaged");
  const count = pack.readUInt32BE(8);
  if (count > MOST_OBJECTS) throw new Error(`the pack has more than ${MOST_OBJECTS} objects`);
  let left = maxBytes;
  const spend = (size: number) => {
    left -= size;
    if (!(left >= 0)) throw new Error(`the pack inflates to more than ${maxBytes} bytes`);
  };
  const byId = new Map<string, GitObject>();
  const byOffset = new Map<number, GitObject>();
  /** Deltas by the offset or id of their base, which may come later in the pack. */
  const deltas = new Map<number | string, { offset: number; delta: Buffer }[]>();

  const cursor = new Cursor(pack, PACK_HEADER_BYTES);
  for (let i = 0; i < count; i++) {
    const offset = cursor.at;
    const lead = cursor.byte();
    const code = (lead >> 4) & 0x07;
    const size = (lead & 0x0f) + (lead & MORE ? cursor.size() * 16 : 0);
    let base: number | string | undefined;
    if (code === OFFSET_DELTA) base = offset - cursor.distance();
    if (code === REF_DELTA) base = cursor.take(ID_BYTES).toString("hex");
    spend(size);
    // Only inflating an entry tells where it ends. Node's types leave out what `info` returns.
    const { buffer: data, engine } = inflateSync(pack.subarray(cursor.at), {
      info: true,
      maxOutputLength: size + 1,
    }) as unknown as { buffer: Buffer; engine: { bytesWritten: number } };
    cursor.at += engine.bytesWritten;
    if (data.length !== size) throw new Error("an object is not of the size that it states");
    const type = TYPES.find((name) => TYPE_CODES[name] === code);
    if (type) byOffset.set(offset, { type, data });
    else if (base === undefined) throw new Error("an object is of no known type");
    else deltas.set(base, [...(deltas.get(base) ?? []), { offset, delta: data }]);
  }

  // The loop also visits what it adds, so it resolves chains of deltas.
  for (const [offset, object] of byOffset) {
    const id = idOf(object);
    byId.set(id, object);
    for (const base of [offset, id]) {
      for (const child of deltas.get(base) ?? [])
        byOffset.set(child.offset, { type: object.type, data: applyDelta(object.data, child.delta, spend) });
      deltas.delete(base);
    }
  }
  if (deltas.size > 0) throw new Error("the pack lacks the base of a delta");
  return byId;
}
