import type { Platform } from "../../shell/ports/platform.ts";
import { PULL, type PullNode, pullOf } from "./nodes.ts";
import { type Connection, inBatches, nodesOf, PAGE, repoVariables } from "./paging.ts";
import type { Transport } from "./transport.ts";

/** A branch's newest pull requests. Strangers' forks may use its name too. */
const PER_BRANCH = 20;

/** The Platform's reads of pull requests. */
export function pullReads(transport: Transport): Pick<Platform, "pullsFrom"> {
  const from = (i: number) =>
    `b${i}: pullRequests(headRefName: $b${i}, first: ${PER_BRANCH}, orderBy: { field: CREATED_AT, direction: DESC }) { nodes { ${PULL} } }`;
  return {
    pullsFrom: (repo, branches) =>
      inBatches(
        transport,
        branches,
        PAGE,
        (part) => ({
          query: `query Branches($owner: String!, $name: String!, ${part.map((_, i) => `$b${i}: String!`)}) {
            repository(owner: $owner, name: $name) { ${part.map((_, i) => from(i))} }
          }`,
          variables: {
            ...repoVariables(repo),
            ...Object.fromEntries(part.map((branch, i) => [`b${i}`, branch])),
          },
        }),
        ({ repository }: { repository: Record<string, Connection<PullNode>> }) =>
          Object.values(repository).flatMap(nodesOf).map(pullOf),
      ),
  };
}
