import { DASHBOARD_DRAFT } from "../../core/dashboard/page.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { Context, DryRun } from "../context.ts";
import type { IssueText } from "../ports/platform.ts";
import { ensureStanding, findStanding } from "../standing-issues.ts";
import { refresh } from "./refresh.ts";

/** The dashboard's issue. In a dry run, one that would be created has no number. */
export interface DashboardResult {
  readonly status: "created" | "exists";
  readonly number: number | null;
  readonly url: string | null;
}

/** A dashboard works without its pin, so a refusal is only told. */
async function setPin(context: Context, issue: IssueText, route: "pinIssue" | "unpinIssue"): Promise<void> {
  const request = { repo: context.repo(), route: `mutation ${route}`, parameters: { issueId: issue.id } };
  try {
    await context.pacer.turn(context, { content: false }, () => context.platform.send(context, request));
  } catch (error) {
    if (!isFleetgateError(error, "github-refused", "github-failed", "no-permission")) throw error;
    const verb = route === "pinIssue" ? "pin" : "unpin";
    context.emit({ type: "notice", message: `${verb} #${issue.number} yourself: ${error.message}` });
  }
}

/** Makes and pins the dashboard, unless one is open. */
export async function ensureDashboard(context: Context): Promise<{ issue: IssueText; created: boolean }> {
  const { number, open } = await findStanding(context, "dashboard");
  if (open) return { issue: open, created: false };
  const ensured = await ensureStanding(context, "dashboard", DASHBOARD_DRAFT);
  if (!ensured.created) return ensured;
  // A closed issue keeps its pin, and a repository has only three.
  const closed = number && (await context.platform.issueText(context, context.repo(), number));
  if (closed) await setPin(context, closed, "unpinIssue");
  await setPin(context, ensured.issue, "pinIssue");
  return ensured;
}

/** {@link ensureDashboard}, and draws it. */
export async function openDashboard(context: Context, { dryRun }: DryRun = {}): Promise<DashboardResult> {
  if (dryRun) {
    const { open } = await findStanding(context, "dashboard");
    return { status: open ? "exists" : "created", number: open?.number ?? null, url: open?.url ?? null };
  }
  const { issue, created } = await ensureDashboard(context);
  await refresh(context, issue);
  return { status: created ? "created" : "exists", number: issue.number, url: issue.url };
}
