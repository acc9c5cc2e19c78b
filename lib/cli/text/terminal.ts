import process from "node:process";
import picocolors from "picocolors";
import { once } from "../../shell/once.ts";

/** One of the process's two outputs. */
export interface Terminal {
  /** Absent in a pipe, where nothing is cut or redrawn. */
  readonly columns: number | undefined;
  readonly colors: ReturnType<typeof picocolors.createColors>;
  readonly stream: NodeJS.WriteStream;
  print(lines: readonly string[]): void;
}

/** Colours on a terminal that takes them, and none in a pipe. The stream is opened when first needed. */
export function createTerminal(name: "stdout" | "stderr"): Terminal {
  // A reader that has gone, as `head` does, or a terminal that has hung up, must not cut a write or a Run short.
  const stream = once(() =>
    process[name].on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
    }),
  );
  const colors = once(() => picocolors.createColors(Boolean(stream().isTTY) && stream().hasColors()));
  return {
    get stream() {
      return stream();
    },
    get columns() {
      return stream().isTTY ? stream().columns || undefined : undefined;
    },
    get colors() {
      return colors();
    },
    print(lines) {
      if (lines.length > 0) stream().write(`${lines.join("\n")}\n`);
    },
  };
}

/** Untrusted text on one line, with nothing that a terminal or an Actions log would obey. */
export function inert(text: string): string {
  return text
    .replace(/[\t\n\r\u2028\u2029]+/g, " ")
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd")
    .replaceAll("##[", "## [");
}

/** Untrusted text with its lines and indentation kept, none of which an Actions log takes for a command. */
export function inertLines(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) =>
    line
      .split("\t")
      .map(inert)
      .join("\t")
      .replace(/^(\s*:)(?=:)/, "$1 "),
  );
}
