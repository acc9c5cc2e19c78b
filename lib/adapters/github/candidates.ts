// Reads every Candidate whole. Cursors force a listing to run in sequence, so it brings only the bodies, which cost
// GitHub little. The details go in parallel batches, and the bodies are parsed while those are on their way.
import { setImmediate } from "node:timers/promises";
import type { Call } from "../../shell/context.ts";
import { once } from "../../shell/once.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import {
  type DetailsNode,
  detailsFragment,
  ISSUES_PER_POINT,
  issueOf,
  isUnreadableLink,
  readNodes,
  TEXT,
  type TextNode,
} from "./issue-node.ts";
import { listCandidates } from "./outlines.ts";
import { nodesOf, PAGE, type Page, repoVariables, shrunk, sized } from "./paging.ts";
import type { Transport } from "./transport.ts";

/** The details of the Candidates that a listing begins with. It needs no ids, so it leaves together with the listing. */
async function firstDetails(transport: Transport, call: Call, repo: string, label: string) {
  const query = `query FirstCandidates($owner: String!, $name: String!, $label: String!, $first: Int!) {
    repository(owner: $owner, name: $name) { issues(states: OPEN, labels: [$label], first: $first) { nodes { ...Whole } } }
  }`;
  const { most, ask } = sized(transport, call, { query }, ISSUES_PER_POINT);
  const { repository } = await ask<{ repository: { issues: Page<DetailsNode> } }>((failures) => ({
    query: `${query} ${detailsFragment(shrunk(PAGE, failures))}`,
    variables: { ...repoVariables(repo), label, first: shrunk(most, failures) },
    expected: isUnreadableLink,
  }));
  return nodesOf(repository.issues);
}

/** Runs `tasks` between other work. Nothing waits for this: whoever needs a result sooner runs the task itself. */
async function inSpareTime(tasks: readonly (() => unknown)[]): Promise<void> {
  for (const task of tasks) await setImmediate().then(task);
}

/** The Platform's read of every Candidate. */
export function candidatesRead(transport: Transport): Platform["candidates"] {
  return async <T>(call: Call, repo: string, label: string, digest: (body: string) => T) => {
    const listed = new Map<string, { text: TextNode; digest: () => T }>();
    const reads: Promise<DetailsNode[]>[] = [];
    let failed = false;
    function start(read: Promise<DetailsNode[]>): void {
      reads.push(read);
      read.catch(() => {
        failed = true;
      });
    }
    const detailsOf = (ids: readonly string[]) =>
      readNodes<DetailsNode>(transport, call, ids, detailsFragment);

    const listing = listCandidates<TextNode>(transport, call, repo, label, TEXT);
    let next = listing.next();
    start(firstDetails(transport, call, repo, label));
    let asked = ISSUES_PER_POINT;
    for (let page = await next; !page.done && !failed; page = await next) {
      // The next page is asked for first, or it would wait behind the batches.
      next = listing.next();
      const arrivals = nodesOf(page.value).map((text) => {
        const candidate = { text, digest: once(() => digest(text.body)) };
        listed.set(text.id, candidate);
        return candidate.digest;
      });
      inSpareTime(arrivals).catch(() => {});
      // Only full batches leave before the last page, as each costs a point however small it is.
      const end = listed.size - (page.value.pageInfo.hasNextPage ? listed.size % ISSUES_PER_POINT : 0);
      start(detailsOf([...listed.keys()].slice(asked, end)));
      asked = Math.max(asked, end);
    }

    const details = new Map((await Promise.all(reads)).flat().map((node) => [node.id, node]));
    // The first details may be of other issues than the listing began with, or of fewer after a failure.
    const missed = [...listed.keys()].slice(0, ISSUES_PER_POINT).filter((id) => !details.has(id));
    for (const node of await detailsOf(missed)) details.set(node.id, node);

    return Promise.all(
      [...listed].flatMap(([id, { text, digest }]) => {
        const node = details.get(id);
        const whole = node && issueOf(transport, call, { ...node, ...text });
        return whole?.then((issue) => ({ issue, digest: digest() })) ?? [];
      }),
    );
  };
}
