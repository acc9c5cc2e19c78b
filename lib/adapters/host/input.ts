import { createReadStream } from "node:fs";
import process from "node:process";
import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { badFile, decode, unreadable } from "./files.ts";

/** Far above any Ticket or Stroke. */
const MAX_INPUT_MIB = 16;

/** Reads a file argument, which may be `-` for standard input. */
export async function readInput(path: string): Promise<string> {
  try {
    const stream = path === "-" ? process.stdin : createReadStream(path);
    return decode(await getStreamAsBuffer(stream, { maxBuffer: MAX_INPUT_MIB * 2 ** 20 }));
  } catch (error) {
    throw error instanceof MaxBufferError
      ? badFile("invalid-input", path, `is over ${MAX_INPUT_MIB} MiB`, "Split it up.")
      : unreadable("invalid-input", path, error);
  }
}
