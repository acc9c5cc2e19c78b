import { readFileSync } from "node:fs";
import parseJson, { type JSONError } from "parse-json";
import { type ErrorCode, FleetgateError, messageOf } from "../../core/errors.ts";

/** Far above any Ticket, Stroke or config. */
const MAX_FILE_BYTES = 16 * 2 ** 20;

/** How a path is named to the user. */
export const nameOf = (path: string): string => (path === "-" ? "Standard input" : path);

/** Reads a UTF-8 file, or standard input for `-`, without its byte order mark. */
export function readText(path: string, code: ErrorCode = "invalid-input"): string {
  const refuse = (why: string, fix: string) => new FleetgateError(code, `${nameOf(path)} ${why}`, fix);
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(path === "-" ? 0 : path);
  } catch (error) {
    throw refuse(`cannot be read: ${messageOf(error)}`, "Check the path and its permissions.");
  }
  if (bytes.length > MAX_FILE_BYTES) throw refuse(`is over ${MAX_FILE_BYTES / 2 ** 20} MiB`, "Split it up.");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw refuse("is not UTF-8 text", "Save it as UTF-8.");
  }
}

/** Reads a JSON file. */
export function readJson(path: string, code: ErrorCode = "invalid-input"): unknown {
  const text = readText(path, code);
  try {
    return parseJson(text);
  } catch (error) {
    const [cause] = messageOf(error).split("\n");
    const line = /^> *(\d+)/m.exec((error as JSONError).rawCodeFrame ?? "")?.[1] ?? 1;
    throw new FleetgateError(
      code,
      `${nameOf(path)} is not valid JSON at line ${line}: ${cause}`,
      "Correct the syntax. JSON takes double quotes, and has no comments or trailing commas.",
    );
  }
}
