import { exitCodeOf } from "../../core/errors.ts";
import type { WithFailures } from "../../core/repos.ts";
import { inert, type Terminal } from "./terminal.ts";

/** The repositories that gave no answer, each with its cause and fix. */
export function failuresText({ failed = [] }: WithFailures, { colors: { red, dim } }: Terminal): string[] {
  return failed.flatMap(({ repo, message, fix }) => [
    "",
    `${red(`${repo} failed:`)} ${inert(message)}`,
    dim(`  fix: ${inert(fix)}`),
  ]);
}

/** The exit status of the first repository that failed, if one did. */
export const failureStatus = ({ failed = [] }: WithFailures): number | undefined =>
  failed[0] && exitCodeOf(failed[0].code);
