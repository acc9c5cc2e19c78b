import fc from "fast-check";
import t from "tap";
import { describeCycle, waitingChains, walk } from "../../lib/core/graph.ts";

const graphOf = (edges) => new Map(Object.entries(edges).map(([node, blockers]) => [node, [...blockers]]));

t.test("a chain is the longest line of waiters, not their number", async (t) => {
  const chains = waitingChains(graphOf({ a: "", b: "a", c: "a", d: "ac", e: "z" }));
  t.same(Object.fromEntries(chains), { a: 2, b: 0, c: 1, d: 0, e: 0 });
});

t.test("cycles are named in full, without what merely waits on them", async (t) => {
  const { cycles } = walk(graphOf({ x: "a", a: "b", b: "c", c: "a", s: "s" }));
  t.same(cycles, [["a", "b", "c"], ["s"]]);
});

t.test("a chain of 50,000 needs no deep stack", async (t) => {
  const graph = new Map(Array.from({ length: 50_000 }, (_, i) => [i, [i + 1]]));
  t.equal(waitingChains(graph).get(49_999), 49_999);
});

t.test("either blockers come first, or a true cycle is found", async (t) => {
  const graphs = fc.array(fc.array(fc.nat(9), { maxLength: 2 }), { maxLength: 8 });
  const holds = fc.property(graphs, (rows) => {
    const { order, cycles } = walk(new Map(rows.entries()));
    const sorted = rows.every((blockers, n) => blockers.every((b) => order.indexOf(b) < order.indexOf(n)));
    const real = cycles.every((cycle) =>
      cycle.every((n, i) => rows[n].includes(cycle[(i + 1) % cycle.length])),
    );
    const disjoint = new Set(cycles.flat()).size === cycles.flat().length;
    return order.length === rows.length && real && disjoint && sorted === (cycles.length === 0);
  });
  t.doesNotThrow(() => fc.assert(holds, { seed: 1, numRuns: 1000 }));
});

t.test("a cycle is described back to its start", async (t) => {
  t.equal(describeCycle(["a", "b"]), "a → b → a");
});
