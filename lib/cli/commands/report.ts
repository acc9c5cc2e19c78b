import { appendFileSync } from "node:fs";
import process from "node:process";
import { reportMarkdown } from "../../core/report/markdown.ts";
import type { Handler } from "../call.ts";
import { fleetOf } from "../fleet.ts";
import { reportText } from "../text/report.ts";
import { failureStatus } from "../text/repos.ts";
import { inertLines } from "../text/terminal.ts";

/** `fleetgate report`. */
export const report: Handler = async ({ flags: { since, markdown }, repos, fleet, options, out }) => {
  const json = await fleetOf({ fleet, options }).report({ ...options, since, repos });
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (summary) appendFileSync(summary, reportMarkdown(json));
  return {
    json,
    exit: failureStatus(json),
    text: () => (markdown ? inertLines(reportMarkdown(json).trimEnd()) : reportText(json, out)),
  };
};
