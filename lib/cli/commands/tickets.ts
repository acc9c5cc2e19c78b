import { createFleet } from "../../adapters/fleet.ts";
import type { Handler } from "../call.ts";
import { issueNumberOf, issueNumbersOf, repoIn } from "../issues.ts";
import { readyLabelOf } from "../ready-label.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { explanationText } from "../text/explanation.ts";
import { frontierText, skippedText } from "../text/frontier.ts";

/** `fleetgate frontier`. */
export const frontier: Handler = async ({ args, options, out }) => {
  const json = await createFleet(options).frontier(issueNumbersOf(args, options));
  return { json, text: () => frontierText(json, out, readyLabelOf(options), args.length > 0) };
};

/** `fleetgate explain`. */
export const explain: Handler = async ({ args: [issue = ""], options: given, out }) => {
  const options = { ...given, repo: given.repo ?? repoIn(issue) };
  const json = await createFleet(options).explain(issueNumberOf(issue, options));
  return { json, text: () => explanationText(json, out) };
};

/** `fleetgate guard`. */
export const guard: Handler = async ({ args, flags, options, out }) => {
  const json = await createFleet(options).guard(issueNumbersOf(args, options), flags);
  const marked = json.skipped.map((skip) =>
    skip.warned ? { ...skip, detail: `(warned) ${skip.detail}` } : skip,
  );
  return {
    json,
    text: () => [
      ...(marked.length > 0 ? skippedText(marked, out) : ["Nothing is skipped."]),
      ...dryRunNote(flags),
    ],
  };
};
