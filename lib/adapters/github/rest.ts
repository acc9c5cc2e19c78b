import type { Shown } from "../../core/strokes/op.ts";
import { timeOf, wholeSeconds } from "../../core/time.ts";
import type { Call } from "../../shell/context.ts";
import type { Platform, Posted } from "../../shell/ports/platform.ts";
import { mutation } from "./mutation.ts";
import { AUTHORED, type AuthoredNode, authorOf } from "./nodes.ts";
import { type EachKey, forEachKey } from "./paging.ts";
import { everyPage } from "./rest-pages.ts";
import type { Transport } from "./transport.ts";

/** How many numbers past a listing's newest are read directly, in one query. */
const PROBE = 25;

interface RestObject extends Shown {
  readonly node_id?: string;
  readonly html_url?: string;
  readonly created_at?: string;
  readonly author_association?: string;
  readonly user?: { readonly login: string } | null;
}

type ProbeNode = AuthoredNode & { id: string; fullDatabaseId: string; url: string; body: string };
const PROBED = `{ id fullDatabaseId url body ${AUTHORED} }`;
const NEWEST: EachKey = {
  operation: "Newest",
  keyType: "Int",
  field: "issueOrPullRequest(number: $key) { ...I ...P }",
  fragments: () => `fragment I on Issue ${PROBED} fragment P on PullRequest ${PROBED}`,
};

/** A time as REST filters take it, rounded down. */
export const queryTime = (at: number): string => timeOf(wholeSeconds(at));

function postedOf(data: unknown): Posted {
  const shown = (data || {}) as RestObject;
  const { id, node_id: node, html_url: url = "", user } = shown;
  // The URL names the repository that holds it now, after any rename or transfer.
  const [, repo, number] = /([^/]+\/[^/]+)\/(?:issues|pull)\/(\d+)(?:#[\w-]+)?$/.exec(url) ?? [];
  const item = repo && id && node ? { repo, number: Number(number), url, id, node } : undefined;
  return {
    shown,
    item,
    author: authorOf({
      author: user ? { __typename: "", ...user } : null,
      authorAssociation: shown.author_association ?? "",
    }),
  };
}

function probedOf({ id, fullDatabaseId, url, body, ...authored }: ProbeNode): Posted {
  return {
    ...postedOf({ id: Number(fullDatabaseId), node_id: id, html_url: url, body }),
    author: authorOf(authored),
  };
}

/** The Platform's writes, and the reads that look for them. */
export function restCalls(
  transport: Transport,
): Pick<Platform, "send" | "show" | "postedSince" | "openedBy" | "commentsSince"> {
  const listing = async (call: Call, path: string, enough?: (last: RestObject) => boolean) =>
    (await everyPage(transport, call, path, { enough })).map(postedOf);

  /** Listings lag, but numbers are handed out in order and a direct read does not. */
  async function after(call: Call, repo: string, newest: number): Promise<Posted[]> {
    const numbers = Array.from({ length: PROBE }, (_, i) => newest + 1 + i);
    const found = (
      await forEachKey(transport, call, repo, numbers, NEWEST, (node: ProbeNode | null) =>
        node ? [probedOf(node)] : [],
      )
    ).flat();
    const nearTheEnd = found.some(({ item }) => item && item.number > newest + PROBE / 2);
    return nearTheEnd ? [...found, ...(await after(call, repo, newest + PROBE))] : found;
  }

  return {
    async send(_call, { repo, route, parameters = {}, confined }) {
      const [method = "", target = ""] = route.split(" ");
      if (method !== "mutation") {
        // A proxy may turn away a DELETE that has a body, so none goes without need.
        const body = Object.keys(parameters).length > 0 ? parameters : undefined;
        return postedOf(await transport.write(method, `/repos/${repo}${target}`, body, confined));
      }
      const document = mutation("Write", { [target]: parameters }, { transferIssue: `issue ${PROBED}` });
      const { transferIssue } = await transport.mutate<{ transferIssue?: { issue: ProbeNode } }>(document);
      return transferIssue ? probedOf(transferIssue.issue) : postedOf({});
    },

    show: async (call, repo, path) => postedOf(await transport.get(call, `/repos/${repo}${path}`)),

    async postedSince(call, repo, since) {
      const old = ({ created_at = "" }: RestObject) => Date.parse(created_at) < since;
      const listed = await listing(call, `/repos/${repo}/issues?state=all&sort=created&direction=desc`, old);
      const newest = listed.reduce((most, { item }) => Math.max(most, item?.number ?? 0), 0);
      return [...listed, ...(await after(call, repo, newest))].filter(({ shown }) => !old(shown));
    },

    openedBy: (call, repo, login) =>
      listing(call, `/repos/${repo}/issues?state=open&creator=${encodeURIComponent(login)}&direction=asc`),

    commentsSince: (call, repo, number, since) =>
      listing(call, `/repos/${repo}/issues/${number}/comments?since=${queryTime(since)}`),
  };
}
