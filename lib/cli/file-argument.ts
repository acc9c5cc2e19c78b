import process from "node:process";
import { readInput, readStream } from "../adapters/host/input.ts";

/** The file argument that stands for standard input. */
export const STDIN = "-";

/** What an error calls a file argument. */
export const nameOfArgument = (path: string): string => (path === STDIN ? "Standard input" : path);

/** The text of a file argument. */
export const readArgument = (path: string): Promise<string> =>
  path === STDIN ? readStream(nameOfArgument(path), () => process.stdin) : readInput(process.cwd(), path);
