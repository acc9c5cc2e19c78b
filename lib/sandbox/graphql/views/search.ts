import { sameName } from "../../../core/names.ts";
import { visibleRepo } from "../../model/access.ts";
import { type Filter, itemOrder, listItems } from "../../model/listing.ts";
import { connection, type PageArgs } from "../connection.ts";
import type { Context } from "../view.ts";

const TERM = /(?:(\w+):)?(?:"([^"]*)"|([^\s()]+))/g;
const MEANINGS = new Map<string, Filter>([
  ["issue", { type: "Issue" }],
  ["pr", { type: "PullRequest" }],
  ["open", { states: ["open"] }],
  ["closed", { states: ["closed", "merged"] }],
  ["merged", { states: ["merged"] }],
]);

/** Searches issues and pull requests, by the qualifiers that gh's listings send. Any other term is an error. */
export function search(_root: unknown, args: PageArgs & { query: string }, context: Context): object {
  const everyLabel: string[] = [];
  const filter: Filter = { everyLabel };
  const repos: string[] = [];
  let order = itemOrder("created", "desc");
  for (const [term, key, quoted, bare] of args.query.matchAll(TERM)) {
    const value = quoted ?? bare ?? "";
    if (key === "repo") repos.push(value);
    else if (key === "label") everyLabel.push(value);
    else if (key === "author" || key === "assignee")
      filter[key] = value === "@me" ? context.viewer.login : value;
    else if (key === "sort") order = itemOrder(value, value.endsWith("-asc") ? "asc" : "desc");
    else if (term === "no:assignee") filter.assignee = "none";
    else if (/^(?:is|type|state):/.test(term) && MEANINGS.has(value))
      Object.assign(filter, MEANINGS.get(value));
    else throw new Error(`The sandbox does not model the search term ${term}`);
  }
  const items = (repos.length > 0 ? repos : [...context.world.repos.keys()]).flatMap((name) => {
    const repo = visibleRepo(context, name);
    // Search does not follow a rename.
    return repo && sameName(repo.nameWithOwner, name) ? listItems(context.world, repo, filter) : [];
  });
  // gh pages a search forwards with `last`, and GitHub obliges.
  const page = { first: args.first ?? args.last, after: args.after };
  return { ...connection(items, page, context, order), issueCount: items.length };
}
