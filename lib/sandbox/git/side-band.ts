import { Buffer } from "node:buffer";
import { packet } from "../../adapters/git/wire.ts";

/** Git sends a pack in pieces of about this size. */
const PIECE_BYTES = 8192;

/** `data` as pkt-lines on one channel of a side-band. */
export function onBand(band: number, data: Uint8Array): Buffer[] {
  return Array.from({ length: Math.ceil(data.length / PIECE_BYTES) }, (_, i) =>
    packet(Buffer.concat([Buffer.of(band), data.subarray(i * PIECE_BYTES, (i + 1) * PIECE_BYTES)])),
  );
}
