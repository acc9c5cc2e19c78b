import { neverLands, requireFork, type Upstream } from "../../core/claims/fork.ts";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { renamed, sameName } from "../../core/names.ts";
import type { RepoFailure } from "../../core/repos.ts";
import { LABEL_FIXES, missingLabels } from "../../core/tickets/labels.ts";
import type { Context } from "../context.ts";
import { inEach, type Several, together } from "../repos.ts";
import { isOutage } from "../waiting.ts";

/** The call's repository as an {@link Upstream}, if the fleet may only read it. */
export async function upstreamOf(context: Context): Promise<Upstream | undefined> {
  // Whoever can keep leases in a repository can push to it.
  if (context.config.store === "github") return undefined;
  return context.platform.upstream(context, context.repo());
}

/** The fork that new Claims push to, if the fleet may only read the call's repository. */
export async function forkOf(context: Context): Promise<string | undefined> {
  const upstream = await upstreamOf(context);
  return upstream && requireFork(upstream, context.config.store);
}

/** What is asked of a repository. */
interface CheckOptions {
  /** Its pull requests must be the fleet's to merge. */
  readonly land?: boolean;
  /** What was last read of it will not do. */
  readonly fresh?: boolean;
  /** A branch that it must have. */
  readonly base?: string;
}

async function requireBase(context: Context, base: string): Promise<void> {
  const repo = context.repo();
  await context.platform.show(context, repo, `/branches/${encodeURIComponent(base)}`).catch((error) => {
    if (!isFleetgateError(error, "github-refused") || error.details.status !== 404) throw error;
    throw new FleetgateError(
      "invalid-input",
      `${repo} has no branch ${base}`,
      'Push it, or correct --base or "run.base".',
    );
  });
}

/** Throws unless Claims can be made in the repository, under the name that it was given. */
async function checkRepository(context: Context, { land, fresh, base }: CheckOptions): Promise<void> {
  const repo = context.repo();
  const { labels, store } = context.config;
  const ready = labels["ready-for-agent"];
  const needed = [ready, labels["in-progress"], labels["ready-for-human"]];
  const facts = await context.platform.repository(context, repo, { labels: needed, fresh });
  const { name, upstream } = facts;
  if (!sameName(name, repo)) throw renamed(repo, name);
  if (upstream) requireFork(upstream, store);
  if (upstream && land)
    throw new FleetgateError("no-permission", `Nothing can land: ${neverLands(repo)}`, "Leave out --land.");
  const missing = (upstream ? [ready] : needed).filter((label) => !facts.labels.has(label.toLowerCase()));
  if (missing.length > 0)
    throw missingLabels(repo, missing, LABEL_FIXES[upstream ? "upstream" : facts.isFork ? "fork" : "own"]);
  if (base !== undefined && base !== facts.defaultBranch) await requireBase(context, base);
}

/** The repositories that pass {@link checkRepository}. One among several that is only down stays in, for an asker who `waits`. */
export async function checkedRepositories<Own extends Context>(
  contexts: Several<Own>,
  options: CheckOptions & { readonly waits: boolean },
): Promise<{ answers: Several<Own>; failed: RepoFailure[] }> {
  const { answers, failed } = await inEach(contexts, async (context) => {
    await checkRepository(context, options).catch((error) => {
      if (!options.waits || contexts.length === 1 || !isOutage(error)) throw error;
    });
    return context;
  });
  return { answers: together(answers), failed };
}
