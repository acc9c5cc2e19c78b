import { createReadStream, readFileSync } from "node:fs";
import process from "node:process";
import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { type ErrorCode, FleetgateError, messageOf } from "../../core/errors.ts";

/** Far above any Ticket or Stroke. */
const MAX_INPUT_MIB = 16;

const refusal = (code: ErrorCode, path: string, why: string, fix: string) =>
  new FleetgateError(code, `${path === "-" ? "Standard input" : path} ${why}`, fix);

/** Drops a byte order mark, and refuses what is not UTF-8. */
const decode = (bytes: Uint8Array) => new TextDecoder("utf-8", { fatal: true }).decode(bytes);

function unreadable(code: ErrorCode, path: string, error: unknown): FleetgateError {
  if (error instanceof MaxBufferError)
    return refusal(code, path, `is over ${MAX_INPUT_MIB} MiB`, "Split it up.");
  if (error instanceof TypeError) return refusal(code, path, "is not UTF-8 text", "Save it as UTF-8.");
  return refusal(code, path, `cannot be read: ${messageOf(error)}`, "Check the path and its permissions.");
}

/** Reads one of the project's own text files. */
export function readText(path: string, code: ErrorCode = "invalid-input"): string {
  try {
    return decode(readFileSync(path));
  } catch (error) {
    throw unreadable(code, path, error);
  }
}

/** Reads a file argument, which may be `-` for standard input. */
export async function readInput(path: string): Promise<string> {
  try {
    const stream = path === "-" ? process.stdin : createReadStream(path);
    return decode(await getStreamAsBuffer(stream, { maxBuffer: MAX_INPUT_MIB * 2 ** 20 }));
  } catch (error) {
    throw unreadable("invalid-input", path, error);
  }
}

/** Parses the `text` of the JSON file at `path`. */
export function jsonOf(text: string, path: string, code: ErrorCode = "invalid-input"): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = messageOf(error);
    const position = /at position (\d+)/.exec(cause)?.[1];
    const place = position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw refusal(
      code,
      path,
      `is not valid JSON${place}: ${cause}`,
      "Correct the syntax. JSON takes double quotes, and has no comments or trailing commas.",
    );
  }
}
