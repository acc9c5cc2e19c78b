import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { badFile, decode, unreadable } from "./files.ts";

/** Far above any Ticket or Stroke. */
const MAX_INPUT_MIB = 16;

/** Reads the stream that `open` gives, as text. Errors call it `name`. */
export async function readStream(name: string, open: () => Readable): Promise<string> {
  try {
    return decode(await getStreamAsBuffer(open(), { maxBuffer: MAX_INPUT_MIB * 2 ** 20 }));
  } catch (error) {
    throw error instanceof MaxBufferError
      ? badFile("invalid-input", name, `is over ${MAX_INPUT_MIB} MiB`, "Split it up.", { cause: error })
      : unreadable("invalid-input", name, error);
  }
}

/** Reads a file that the caller named. */
export const readInput = (cwd: string, path: string): Promise<string> =>
  readStream(path, () => createReadStream(resolve(cwd, path)));
