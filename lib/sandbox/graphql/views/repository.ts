import { canSee, isCollaborator, permissionOf } from "../../model/access.ts";
import { itemOrder, listItems, type Order } from "../../model/listing.ts";
import { headBranch, webUrl } from "../../model/present.ts";
import type { Item, Label, Repo, User } from "../../model/records.ts";
import { connection, type PageArgs } from "../connection.ts";
import { unresolved } from "../errors.ts";
import { actor, type Context, identity, type View } from "../view.ts";
import { commitOf, refOf } from "./commits.ts";

interface ListArgs extends PageArgs {
  states?: string[] | null;
  labels?: string[] | null;
  orderBy?: { field: string; direction: string } | null;
}

interface IssuesArgs extends ListArgs {
  filterBy?:
    | (Pick<ListArgs, "states" | "labels"> & { assignee?: string | null; createdBy?: string; since?: string })
    | null;
}

/** User and Bot. */
export const userView: View<User> = { ...identity, databaseId: ({ id }) => id, name: () => null };

/** Label. */
export const labelView: View<Label> = {
  ...identity,
  repository: ({ repo }) => repo,
  issues: ({ repo, name }, args: IssuesArgs, context) => listIssues(repo, args, context, [name]),
};

/** Repository. */
export const repositoryView: View<Repo> = {
  ...identity,
  databaseId: ({ id }) => id,
  url: webUrl,
  sshUrl: ({ nameWithOwner }) => `git@github.com:${nameWithOwner}.git`,
  owner: ({ owner }, _args, context) => actor(context, owner),
  isPrivate: (repo) => repo.private,
  hasIssuesEnabled: () => true,
  hasWikiEnabled: () => false,
  description: () => null,
  isFork: ({ parent }) => parent !== null,
  parent: ({ parent }) => parent,
  forks: ({ forks }, args: PageArgs & { affiliations?: string[] | null }, context) =>
    connection(
      forks.filter((fork) => (args.affiliations ? isCollaborator : canSee)(context.viewer, fork)),
      args,
      context,
    ),
  defaultBranchRef: (repo) => refOf(repo, repo.defaultBranch),
  object: (repo, { oid }: { oid?: string | null }) => {
    if (!oid) throw new Error("The sandbox models Repository.object only by oid");
    return repo.history.read(oid) ? commitOf(repo, oid) : null;
  },
  viewerPermission: (repo, _args, { viewer }) =>
    viewer.type === "Bot" ? null : permissionOf(viewer, repo).toUpperCase(),
  label: ({ labels }, { name }: { name: string }) => labels.get(name.toLowerCase()),
  labels: ({ labels }, args: PageArgs & { query?: string | null }, context) => {
    const part = args.query?.toLowerCase() ?? "";
    return connection(
      [...labels.values()].filter(({ name }) => name.toLowerCase().includes(part)),
      args,
      context,
    );
  },
  issue: numbered("an Issue", "Issue"),
  pullRequest: numbered("a PullRequest", "PullRequest"),
  issueOrPullRequest: numbered("an issue or pull request"),

  issues: listIssues,

  pullRequests: (
    repo,
    args: ListArgs & { headRefName?: string | null; baseRefName?: string | null },
    context,
  ) => {
    const { states, labels, headRefName, baseRefName } = args;
    const pulls = listItems(context.world, repo, {
      states: lowerCase(states),
      anyLabel: labels ?? undefined,
    }).filter(
      (pull) =>
        pull.type === "PullRequest" &&
        (!headRefName || headBranch(pull) === headRefName) &&
        (!baseRefName || pull.base === baseRefName),
    );
    return connection(pulls, args, context, orderOf(args));
  },
};

function listIssues(repo: Repo, args: IssuesArgs, context: Context, everyLabel?: string[]): object {
  const { states, labels, assignee, createdBy, since } = args.filterBy ?? {};
  const issues = listItems(context.world, repo, {
    type: "Issue",
    states: lowerCase(args.states ?? states),
    anyLabel: args.labels ?? labels ?? undefined,
    everyLabel,
    assignee: assignee === null ? "none" : assignee,
    author: createdBy,
    since,
  });
  return connection(issues, args, context, orderOf(args));
}

function numbered(noun: string, type?: Item["type"]): View<Repo>[string] {
  return (repo, { number }: { number: number }) => {
    const item = repo.items.get(number);
    return item && (!type || item.type === type) ? item : unresolved(`${noun} with the number of ${number}.`);
  };
}

function orderOf({ orderBy }: ListArgs): Order<Item> {
  return itemOrder(orderBy?.field ?? "created", orderBy?.direction ?? "asc");
}

function lowerCase(states: string[] | null | undefined): string[] | undefined {
  return states?.map((state) => state.toLowerCase());
}
