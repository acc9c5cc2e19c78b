import process from "node:process";
import { readInput, readStream } from "../adapters/host/input.ts";

/** The file argument that stands for standard input. */
export const STDIN = "-";

/** What an error calls a file argument. */
export const nameOfArgument = (path: string): string => (path === STDIN ? "Standard input" : path);

/** The text of a file argument. `stdin` stands in for the process's own. */
export async function readArgument(path: string, stdin?: string): Promise<string> {
  if (path !== STDIN) return readInput(process.cwd(), path);
  return stdin ?? readStream(nameOfArgument(path), () => process.stdin);
}
