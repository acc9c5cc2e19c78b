import { createFleet } from "../../adapters/fleet.ts";
import type { Handler } from "../call.ts";
import { fleetOf } from "../fleet.ts";
import { issueNumberOf, issueNumbersOf, readyLabelOf, repoIn } from "../issues.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { explanationText } from "../text/explanation.ts";
import { frontiersText, frontierText, skippedText } from "../text/frontier.ts";
import { failureStatus } from "../text/repos.ts";

/** `fleetgate frontier`. */
export const frontier: Handler = async (call) => {
  const { args, repos, options, out } = call;
  const fleet = fleetOf(call);
  const json = await fleet.frontier(await issueNumbersOf(args, fleet), { ...options, repos });
  const readyLabel = await readyLabelOf(fleet, options);
  const text = () =>
    repos
      ? frontiersText(json, repos, out, readyLabel)
      : frontierText(json, out, readyLabel, args.length > 0);
  return { json, text, exit: failureStatus(json) };
};

/** `fleetgate explain`. */
export const explain: Handler = async (call) => {
  const [issue = ""] = call.args;
  const options = { ...call.options, repo: call.options.repo ?? repoIn(issue) };
  const fleet = fleetOf({ ...call, options });
  const json = await fleet.explain(await issueNumberOf(issue, fleet), options);
  return { json, text: () => explanationText(json, call.out) };
};

/** `fleetgate guard`. */
export const guard: Handler = async ({ args, flags, options, out }) => {
  const fleet = createFleet(options);
  const json = await fleet.guard(await issueNumbersOf(args, fleet), flags);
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
