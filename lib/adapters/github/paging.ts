import type { Call } from "../../shell/context.ts";
import { type GraphqlError, outage } from "./failures.ts";
import type { Query, Transport } from "./transport.ts";

/** The most that GitHub puts on a page. */
export const PAGE = 100;

/** What to select of every connection. */
export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/** One page of a GraphQL connection. */
export interface Page<Node> {
  readonly nodes: readonly (Node | null)[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
}

/** The variables that name a repository. */
export function repoVariables(repo: string): { owner: string; name: string } {
  const [owner = "", name = ""] = repo.split("/");
  return { owner, name };
}

/** The nodes of a page that the token can read. */
export function nodesOf<Node>(page: Pick<Page<Node>, "nodes"> | null | undefined): Node[] {
  return page?.nodes.filter((node) => node !== null) ?? [];
}

/** The most nodes of so many `connections` each that one point buys: a query costs its connections over 100, rounded. */
export function perPoint(connections: number): number {
  return Math.min(PAGE, Math.floor(149 / connections));
}

/** Half of `size` for each failure: GitHub gives up on a query that takes it ten seconds. */
export function shrunk(size: number, failures: number): number {
  return Math.max(1, size >> failures);
}

/** The most that an operation may ask for, and how to send it so that later reads learn from its timeouts. */
export function sized(transport: Transport, call: Call, { query }: Pick<Query, "query">, usual: number) {
  const operation = /query (\w+)/.exec(query)?.[1] ?? query;
  const most = transport.batchSizes.most(operation, usual);
  function ask<Data>(build: (failures: number) => Query): Promise<Data> {
    let timeouts = 0;
    return transport.query(call, build, () =>
      transport.batchSizes.lower(operation, shrunk(most, ++timeouts)),
    );
  }
  return { most, ask };
}

/** Yields every page of the connection that `pick` finds. The query takes `$first` and `$after`. */
export async function* pages<Data, Node>(
  transport: Transport,
  call: Call,
  { variables, ...query }: Query,
  pick: (data: Data) => Page<Node> | null | undefined,
  after: string | null = null,
): AsyncGenerator<Page<Node>> {
  const { most, ask } = sized(transport, call, query, PAGE);
  for (let size = most, more = true; more; ) {
    let first = size;
    const data = await ask<Data>((failures) => {
      first = shrunk(size, failures);
      return { ...query, variables: { ...variables, first, after } };
    });
    const page = pick(data);
    if (!page) throw outage("part of a listing is missing");
    yield page;
    [size, more, after] = [first, page.pageInfo.hasNextPage, page.pageInfo.endCursor];
  }
}

/** Reads `keys` in even batches of at most `usual`, all at once. A batch that fails goes on in smaller parts. */
export async function inBatches<Key, Data, Result>(
  transport: Transport,
  call: Call,
  keys: readonly Key[],
  usual: number,
  build: (keys: readonly Key[], failures: number) => Query,
  use: (data: Data, keys: readonly Key[]) => Result[] | Promise<Result[]>,
): Promise<Result[]> {
  if (keys.length === 0) return [];
  const { most, ask } = sized(transport, call, build(keys.slice(0, 1), 0), usual);

  async function read(batch: readonly Key[], size: number): Promise<Result[]> {
    if (batch.length === 0) return [];
    let part = batch;
    const data = await ask<Data>((failures) => {
      part = batch.slice(0, shrunk(size, failures));
      return build(part, failures);
    });
    return [...(await use(data, part)), ...(await read(batch.slice(part.length), part.length))];
  }
  const batches = Math.ceil(keys.length / most);
  const size = Math.ceil(keys.length / batches);
  const reads = Array.from({ length: batches }, (_, i) => read(keys.slice(i * size, (i + 1) * size), size));
  return (await Promise.all(reads)).flat();
}

/** One of the things asked for does not exist, which is an answer. */
export const isAbsent = ({ type, path }: GraphqlError): boolean => type === "NOT_FOUND" && path?.length === 2;

/** A field of a repository that is asked for once for each key. `field` takes the key as `$key`. */
export interface EachKey {
  readonly operation: string;
  readonly keyType: "Int" | "String";
  readonly field: string;
  readonly most?: number;
  readonly fragments?: (failures: number) => string;
  readonly expected?: Query["expected"];
}

/** Reads a field of `repo` for each of `keys`, many to a request. A key that does not exist has a null node. */
export function forEachKey<Key, Node, Result>(
  transport: Transport,
  call: Call,
  repo: string,
  keys: readonly Key[],
  { operation, keyType, field, most = PAGE, fragments, expected }: EachKey,
  use: (node: Node | null, key: Key) => Result | Promise<Result>,
): Promise<Result[]> {
  return inBatches(
    transport,
    call,
    keys,
    most,
    (part, failures) => ({
      query: `query ${operation}($owner: String!, $name: String!, ${part.map((_, i) => `$k${i}: ${keyType}!`)}) {
        viewer { login }
        repository(owner: $owner, name: $name) { viewerPermission ${part.map((_, i) => `k${i}: ${field.replace("$key", `$k${i}`)}`)} }
      } ${fragments?.(failures) ?? ""}`,
      variables: { ...repoVariables(repo), ...Object.fromEntries(part.map((key, i) => [`k${i}`, key])) },
      expected: (error) => isAbsent(error) || Boolean(expected?.(error)),
    }),
    ({ repository }: { repository: Record<string, Node | null> }, part) =>
      Promise.all(part.map((key, i) => use(repository[`k${i}`] ?? null, key))),
  );
}
