import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { LABEL_ROLES, LABELS } from "../../core/tickets/labels.ts";
import type { Context, DryRun } from "../context.ts";

/** Whether one of the pipeline's labels had to be made. */
export interface LabelResult {
  readonly name: string;
  readonly status: "created" | "exists";
}

/** Creates those of the pipeline's labels that the repository lacks. */
export async function createLabels(context: Context, { dryRun }: DryRun = {}): Promise<LabelResult[]> {
  const { platform } = context;
  const repo = context.repo();
  const exists = async (name: string, fresh: boolean) =>
    (await platform.repository(context, repo, { fresh })).labels.has(name.toLowerCase());
  const results: LabelResult[] = [];
  for (const role of LABEL_ROLES) {
    const name = context.config.labels[role];
    const missing = !(await exists(name, results.length === 0));
    results.push({ name, status: missing ? "created" : "exists" });
    if (missing && (await platform.repository(context, repo)).upstream)
      throw new FleetgateError(
        "no-permission",
        `The fleet may not push to ${repo}, so it can create no label there`,
        'Contributing through a fork needs no "init": run "fleetgate doctor" to see what it does need. Or ask for write access.',
      );
    if (!missing || dryRun) continue;
    const send = () =>
      platform.send(context, { repo, route: "POST /labels", parameters: { name, ...LABELS[role] } });
    await context.pacer.turn(context, { content: false }, send).catch(async (error) => {
      // A lost reply, or another `init` at the same moment.
      if (!isFleetgateError(error, "github-failed", "github-refused") || !(await exists(name, true)))
        throw error;
    });
  }
  return results;
}
