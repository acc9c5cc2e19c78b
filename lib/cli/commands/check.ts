import process from "node:process";
import type { CheckedFile } from "../../../mod.ts";
import { EXIT, FleetgateError } from "../../core/errors.ts";
import type { Finding } from "../../core/tickets/check.ts";
import { count, listOf } from "../../core/words.ts";
import { workflowCommand } from "../../core/workflow-command.ts";
import type { Handler } from "../call.ts";
import { readArgument, STDIN } from "../file-argument.ts";
import { fleetOf } from "../fleet.ts";
import { inert, type Terminal } from "../text/terminal.ts";

function fileText(
  { path, role, criteria, blockedBy, findings, notes = [] }: CheckedFile,
  { colors: { green, yellow, dim } }: Terminal,
): string[] {
  const lineText = ({ reason, line, detail, fix }: Finding) => [
    `${inert(path)}:${line}: ${yellow(reason)}: ${inert(detail)}`,
    dim(`  fix: ${inert(fix)}`),
  ];
  const noted = notes.flatMap((note) => lineText({ reason: "note", ...note }));
  if (findings.length > 0) return [...noted, ...findings.flatMap(lineText)];
  const blockers = blockedBy.map((number) => (role ? `file ${number}` : `#${number}`));
  const read =
    count(criteria.length, "criterion", "criteria") +
    (blockers.length > 0 ? `, blocked by ${listOf(blockers)}` : "");
  return [
    `${inert(path)}: ${green("ok")}, ${role === "spec" ? "the Spec" : role === "finished" ? "finished" : read}`,
    ...noted,
  ];
}

/** `fleetgate check`. */
export const check: Handler = async (call) => {
  const { args, flags, options, stdin, out, err } = call;
  if (args.length === 0 && process.stdin.isTTY) {
    throw new FleetgateError(
      "invalid-input",
      "There is nothing to check",
      "Name a file or a plan's folder, or pipe a file in.",
    );
  }
  const fleet = fleetOf(call);
  const sources = (args.length > 0 ? args : [STDIN]).map(async (path) =>
    path === STDIN ? { path, text: await readArgument(path, stdin) } : path,
  );
  const json = await fleet.check(await Promise.all(sources), options);
  const annotations = json.files.flatMap(({ path, findings }) =>
    findings.map(({ reason, line, detail, fix }) =>
      workflowCommand("error", { file: path, line, title: reason }, `${detail}\n${fix}`),
    ),
  );
  if (process.env.GITHUB_ACTIONS === "true") (flags.json ? err : out).print(annotations);
  // Faults come last, where a long list leaves them in sight.
  const files = json.files.toSorted((a, b) => Math.sign(a.findings.length) - Math.sign(b.findings.length));
  return {
    json,
    text: () => files.flatMap((file) => fileText(file, out)),
    exit: annotations.length > 0 ? EXIT.findings : EXIT.done,
  };
};
