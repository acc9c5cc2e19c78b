import { EXIT } from "../core/errors.ts";
import { putOffOptimisingFetch } from "./fetch-tuning.ts";
import { outliveTerminal } from "./hang-up.ts";
import { parse } from "./parse.ts";
import { perform, printFailure } from "./perform.ts";

/** Runs the command line and returns its exit status. */
export async function main(argv: readonly string[]): Promise<number> {
  outliveTerminal();
  putOffOptimisingFetch();
  const own = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  try {
    const invocation = parse(own, argv.slice(own.length + 1));
    return invocation ? await perform(invocation) : EXIT.done;
  } catch (error) {
    return printFailure(error, own.includes("--json"));
  }
}
