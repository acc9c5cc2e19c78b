import { neverLands, requireFork, type Upstream } from "../../core/claims/fork.ts";
import { branchOf } from "../../core/claims/ids.ts";
import {
  judgeCheckAccess,
  judgeLabels,
  judgeLogAccess,
  judgePush,
  judgeRepository,
  judgeWriting,
  PROPOSING,
  type RepositoryFacts,
} from "../../core/doctor/access.ts";
import {
  type BranchFacts,
  type BranchRule,
  judgeBaseRules,
  judgeMergeMethod,
  judgeWorkRules,
} from "../../core/doctor/branches.ts";
import { failed, passed } from "../../core/doctor/check.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { Context } from "../context.ts";
import { once } from "../once.ts";
import type { Checklist } from "./checklist.ts";

/** What git's server says against a push to a repository, if anything. Nothing is pushed. */
export type PushRefusal = (repo: string) => Promise<string | undefined>;

/** How GitHub refuses to list rules where the account's plan has none. */
const NO_RULESETS = /upgrade to GitHub/i;

/** Checks the token, its permissions, the labels and the branch rules. It only reads, and returns the fork that work goes to, if any. */
export async function checkGitHub(
  context: Context,
  { check }: Checklist,
  pushRefusal: PushRefusal,
): Promise<string | undefined> {
  const { platform, config, repo } = context;
  const show = async <Facts>(path: string, where = repo()) =>
    (await platform.show(context, where, path)).shown as Facts;
  const settings = async () => platform.repository(context, repo());
  const facts = once(() => show<RepositoryFacts>(""));
  const base = async () => config.run.base ?? (await settings()).defaultBranch;
  const branch = once(async () => show<BranchFacts>(`/branches/${encodeURIComponent(await base())}`));
  const rulesOf = (name: string, where?: string) =>
    show<BranchRule[]>(`/rules/branches/${encodeURIComponent(name)}?per_page=100`, where).catch((error) => {
      if (isFleetgateError(error, "no-permission") && NO_RULESETS.test(error.message)) return [];
      throw error;
    });
  const baseRules = once(async () => rulesOf(await base()));
  const mayRead = (path: string) =>
    show(`${path}?per_page=1`).then(
      () => true,
      (error) => {
        if (!isFleetgateError(error, "no-permission")) throw error;
        return false;
      },
    );

  /** The fork that work goes to, if the repository is read-only. It is known once "fork" has passed. */
  let fork: string | undefined;
  let upstream: Upstream | undefined;

  await check("token", [], async () => {
    const login = await platform.viewer(context);
    // A login may be remembered from before its token expired. Any other failure is the next check's.
    await settings().catch((error) => {
      if (isFleetgateError(error, "bad-token")) throw error;
    });
    return passed(`${login} on ${context.server}`);
  });
  await check("repository", ["token"], async () => {
    // Unlike REST's bare 404, this read says which repository is missing.
    ({ upstream } = await settings());
    return judgeRepository(await facts());
  });
  if (upstream)
    await check("fork", [], () => {
      fork = requireFork(upstream as Upstream, config.store);
      return passed(`Work goes to ${fork}. The lease alone is the Claim, and ${neverLands(repo())}`);
    });
  await check("contents", ["repository", "fork"], async () =>
    judgePush(fork ?? repo(), await pushRefusal(fork ?? repo())),
  );
  await check("issues", ["repository"], async () => {
    await platform.countLabelled(context, repo(), config.labels["ready-for-agent"]);
    // Whether or not the issue exists, a server without dependencies refuses the query.
    await platform.issues(context, repo(), [1]);
    return upstream
      ? passed("The token can read them, which is enough")
      : judgeWriting("Issues", await facts());
  });
  await check("pull requests", ["repository"], async () => {
    await platform.openPulls(context, repo(), []);
    return upstream ? PROPOSING : judgeWriting("Pull requests", await facts());
  });
  await check("labels", ["repository"], async () =>
    judgeLabels(
      upstream ? [config.labels["ready-for-agent"]] : Object.values(config.labels),
      [...(await settings()).labels.keys()],
      Boolean(upstream),
    ),
  );
  await check("base branch", ["repository"], async () => {
    try {
      return passed((await branch()).name);
    } catch (error) {
      if (!isFleetgateError(error, "github-refused") || error.details.status !== 404) throw error;
      return failed(`There is no branch ${await base()}`, 'Push it, or set "run.base" to one that exists.');
    }
  });
  const readsActions = once(() => mayRead("/actions/runs"));
  await check("checks", ["base branch"], async () => {
    const commit = `/commits/${encodeURIComponent(await base())}`;
    const lacks = [
      ...((await mayRead(`${commit}/check-runs`)) ? [] : ["Checks"]),
      ...((await mayRead(`${commit}/status`)) ? [] : ["Commit statuses"]),
    ];
    return judgeCheckAccess(lacks, config.run.checks, await readsActions());
  });
  await check("actions", ["repository"], async () => judgeLogAccess(await readsActions()));
  if (!upstream) {
    await check("merge method", ["repository"], async () =>
      judgeMergeMethod(config.run.mergeMethod, (await settings()).mergeMethods, await baseRules()),
    );
    await check("landing rules", ["base branch"], async () =>
      judgeBaseRules(await branch(), await baseRules()),
    );
  }
  await check("push rules", ["repository", "fork"], async () =>
    judgeWorkRules(branchOf(1), await rulesOf(branchOf(1), fork)),
  );
  return fork;
}
