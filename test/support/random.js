/** A seeded source of numbers from 0 up to 1 (a Weyl sequence, mixed). */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x85ebca6b);
  const random = () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
  const below = (n) => Math.floor(random() * n);
  return Object.assign(random, {
    below,
    pick: (items) => items[below(items.length)],
    chance: (p) => random() < p,
  });
}

/** For each of `size` Tickets, numbered from 1, up to `most` earlier ones that block it. */
export function randomGraph(random, size, most = 2) {
  return Array.from({ length: size }, (_, i) => [
    ...new Set(Array.from({ length: i && random.below(most + 1) }, () => 1 + random.below(i))),
  ]);
}
