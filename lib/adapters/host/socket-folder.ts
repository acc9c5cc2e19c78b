import { Buffer } from "node:buffer";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A socket's path holds about 100 bytes, and the folder and the name add some 30 to this. */
const LONGEST_TMPDIR = 64;

/** Makes a folder that only this user can enter, with a path short enough for a unix socket. */
export const makeSocketFolder = (): Promise<string> =>
  mkdtemp(join(Buffer.byteLength(tmpdir()) > LONGEST_TMPDIR ? "/tmp" : tmpdir(), "fleetgate-"));
