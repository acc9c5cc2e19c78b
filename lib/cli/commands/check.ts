import process from "node:process";
import { createFleet } from "../../adapters/fleet.ts";
import { EXIT, FleetgateError } from "../../core/errors.ts";
import { count, listOf } from "../../core/words.ts";
import type { Handler } from "../call.ts";
import { inert } from "../text/terminal.ts";

export const check: Handler = async ({ args, options, out }) => {
  if (args.length === 0 && process.stdin.isTTY) {
    throw new FleetgateError("invalid-input", "There is nothing to check", "Name a file, or pipe one in.");
  }
  const json = await createFleet(options).check(args.length > 0 ? args : ["-"]);
  const { green, yellow, dim } = out.colors;
  const text = () =>
    json.files.flatMap(({ path, criteria, blockedBy, findings }) => {
      const blockers =
        blockedBy.length > 0 ? `, blocked by ${listOf(blockedBy.map((number) => `#${number}`))}` : "";
      if (findings.length === 0)
        return [
          `${inert(path)}: ${green("ok")}, ${count(criteria.length, "criterion", "criteria")}${blockers}`,
        ];
      return findings.flatMap(({ reason, line, detail, fix }) => [
        `${inert(path)}:${line}: ${yellow(reason)}: ${inert(detail)}`,
        dim(`  fix: ${inert(fix)}`),
      ]);
    });
  return {
    json,
    text,
    exit: json.files.some(({ findings }) => findings.length > 0) ? EXIT.findings : EXIT.done,
  };
};
