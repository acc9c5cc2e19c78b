import { readFileSync } from "node:fs";
import { type ErrorCode, FleetgateError, messageOf } from "../../core/errors.ts";

/** The refusal of the file at `path`. */
export const badFile = (
  code: ErrorCode,
  path: string,
  why: string,
  fix: string,
  options?: ErrorOptions,
): FleetgateError => new FleetgateError(code, `${path} ${why}`, fix, {}, options);

/** Drops a byte order mark, and refuses what is not UTF-8. */
export const decode = (bytes: Uint8Array): string => new TextDecoder("utf-8", { fatal: true }).decode(bytes);

/** The refusal of a file that could not be read or decoded. */
export function unreadable(code: ErrorCode, path: string, error: unknown): FleetgateError {
  if (error instanceof TypeError)
    return badFile(code, path, "is not UTF-8 text", "Save it as UTF-8.", { cause: error });
  return badFile(code, path, `cannot be read: ${messageOf(error)}`, "Check the path and its permissions.", {
    cause: error,
  });
}

/** Reads one of the project's own text files. */
export function readText(path: string, code: ErrorCode = "invalid-input"): string {
  try {
    return decode(readFileSync(path));
  } catch (error) {
    throw unreadable(code, path, error);
  }
}

/** Parses the `text` of the JSON file at `path`. */
export function jsonOf(text: string, path: string, code: ErrorCode = "invalid-input"): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the text around a fault, which may be a piece of a password.
    const hasPassword = /redis|:\S*@|password/i.test(text);
    const cause = hasPassword ? messageOf(error).replace(/(?:^|, )(?:\.{3})?".*/s, "") : messageOf(error);
    const position = /at position (\d+)/.exec(cause)?.[1];
    const place = position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw badFile(
      code,
      path,
      `is not valid JSON${place}: ${cause}`,
      "Correct the syntax. JSON takes double quotes, and has no comments or trailing commas.",
      hasPassword ? undefined : { cause: error },
    );
  }
}
