import { checksOf, checkUrl, rollUp } from "../../model/checks.ts";
import { openPulls, tipOf } from "../../model/heads.ts";
import { ROOT } from "../../model/history.ts";
import { isoTime, webUrl } from "../../model/present.ts";
import type { PullRequest, Repo } from "../../model/records.ts";
import type { Check } from "../../model/review-records.ts";
import { inaccessible } from "../../model/writes/rules.ts";
import { listConnection, type PageArgs } from "../connection.ts";
import { actor, identity, type View } from "../view.ts";

interface Commit {
  readonly type: "Commit";
  readonly repo: Repo;
  readonly oid: string;
}

/** The source of a Commit. */
export function commitOf(repo: Repo, oid: string): Commit {
  return { type: "Commit", repo, oid };
}

/** The source of a branch's Ref. */
export function refOf(repo: Repo, name: string): object {
  return { name, prefix: "refs/heads/", target: () => commitOf(repo, tipOf(repo, name)) };
}

/** The source of a StatusCheckRollup, which a commit with no checks lacks. */
export function rollupOf(checks: readonly Check[]): readonly Check[] | null {
  return checks.length > 0 ? checks : null;
}

/** A pull request's own commits, oldest first. */
export function commitsOf({ repo, base, headSha }: PullRequest): object[] {
  const own = repo.history.between(tipOf(repo, base), headSha);
  // Once it is merged, the base has them all.
  return (own.length > 0 ? own : [headSha]).map((sha) => ({ commit: commitOf(repo, sha) }));
}

const factsOf = ({ repo, oid }: Commit) => repo.history.read(oid) ?? repo.history.read(ROOT);

const signature: View<Commit>[string] = (commit, _args, context) => {
  const { by = null, at } = factsOf(commit) ?? {};
  return { name: by, date: isoTime(at), user: () => actor(context, by) };
};

/** Commit. */
export const commitView: View<Commit> = {
  committedDate: (commit) => isoTime(factsOf(commit)?.at),
  author: signature,
  committer: signature,
  parents: ({ repo, oid }, args: PageArgs) =>
    listConnection(
      (repo.history.read(oid)?.parents ?? [ROOT]).map((sha) => commitOf(repo, sha)),
      args,
    ),
  statusCheckRollup: ({ repo, oid }) => {
    const pull = openPulls(repo).find(({ headSha }) => headSha === oid);
    return rollupOf(pull ? checksOf(pull) : (repo.commitChecks.get(oid) ?? []));
  },
};

/** StatusCheckRollup. */
export const rollupView: View<readonly Check[]> = {
  state: (checks) => rollUp(checks).toUpperCase(),
  contexts: (checks, args: PageArgs, context) =>
    listConnection(
      checks.map((check) =>
        check.type === "CheckRun" && check.repo.unreadable.includes("contexts")
          ? inaccessible(context)
          : check,
      ),
      args,
    ),
};

const isRequired = ({ repo, name }: Check) => repo.rules.checks.includes(name);

/** CheckRun. */
export const checkRunView: View<Check> = {
  ...identity,
  isRequired,
  databaseId: ({ id }) => id,
  status: ({ state }) => (state === "pending" ? "IN_PROGRESS" : "COMPLETED"),
  conclusion: ({ state }) => (state === "pending" ? null : state.toUpperCase()),
  startedAt: ({ startedAt }) => isoTime(startedAt),
  completedAt: ({ completedAt }) => isoTime(completedAt),
  detailsUrl: checkUrl,
  url: checkUrl,
  title: ({ description }) => description,
  summary: () => null,
  text: () => null,
  checkSuite: ({ repo, sha, app, run }, _args, context) => ({
    id: `CS_${run?.id ?? `${app}_${sha}`}`,
    app: { slug: app, name: app },
    workflowRun() {
      if (!run) return null;
      if (repo.unreadable.includes("actions")) throw inaccessible(context);
      const url = `${webUrl(repo)}/actions/runs/${run.id}`;
      return { databaseId: run.id, event: run.event, url, workflow: { name: run.workflow } };
    },
  }),
  annotations: ({ annotations }, args: PageArgs) =>
    listConnection(
      annotations.map(({ level, line, ...texts }) => ({
        ...texts,
        annotationLevel: level.toUpperCase(),
        location: { start: { line, column: null }, end: { line, column: null } },
      })),
      args,
    ),
};

const STATUS_STATES = { cancelled: "error", skipped: "success" };

/** StatusContext. */
export const statusView: View<Check> = {
  ...identity,
  isRequired,
  context: ({ name }) => name,
  state: ({ state }) =>
    (state === "cancelled" || state === "skipped" ? STATUS_STATES[state] : state).toUpperCase(),
  createdAt: ({ startedAt, completedAt }) => isoTime(completedAt ?? startedAt),
  targetUrl: checkUrl,
};
