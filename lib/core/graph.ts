/** Each node with the nodes that block it. Blockers that are not keys are ignored. */
export type Graph<Node> = ReadonlyMap<Node, readonly Node[]>;

/** What one pass over a {@link Graph} finds. */
export interface Walk<Node> {
  /** Every node, after its blockers wherever no cycle prevents it. */
  readonly order: readonly Node[];
  /** Cycles that share no node; each node is blocked by the next, and the last by the first. */
  readonly cycles: readonly (readonly Node[])[];
}

/** Walks depth first, on its own stack: a chain may be as long as the repository. */
export function walk<Node>(graph: Graph<Node>): Walk<Node> {
  const finished = new Set<Node>();
  const cycles: Node[][] = [];
  const depths = new Map<Node, number>();
  const path: { node: Node; next: number }[] = [];
  /** The path up to this depth holds a node of a cycle already found. */
  let spent = 0;

  const enter = (node: Node) => {
    if (finished.has(node) || !graph.has(node)) return;
    const depth = depths.get(node);
    if (depth === undefined) depths.set(node, path.push({ node, next: 0 }) - 1);
    else if (depth >= spent) {
      cycles.push(path.slice(depth).map(({ node }) => node));
      spent = path.length;
    }
  };

  for (const root of graph.keys()) {
    enter(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const blocker = graph.get(top.node)?.[top.next++];
      if (blocker !== undefined) enter(blocker);
      else {
        finished.add(top.node);
        path.pop();
        spent = Math.min(spent, path.length);
      }
    }
  }
  return { order: [...finished], cycles };
}

/** For each node, the length of the longest chain of nodes that wait on it. */
export function waitingChains<Node>(graph: Graph<Node>): Map<Node, number> {
  const pending = new Map<Node, number>();
  const chains = new Map<Node, number>();
  for (const node of walk(graph).order.toReversed()) {
    const length = pending.get(node) ?? 0;
    chains.set(node, length);
    for (const blocker of graph.get(node) ?? []) {
      pending.set(blocker, Math.max(pending.get(blocker) ?? 0, length + 1));
    }
  }
  return chains;
}

/** `a → b → a`. */
export function describeCycle(cycle: readonly string[]): string {
  return [...cycle, cycle[0]].join(" → ");
}
