/** Remembers the first result of `make`. A failure is not remembered, so the next call tries again. */
export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    if (!made) {
      made = { value: make() };
      Promise.resolve(made.value).catch(() => {
        made = undefined;
      });
    }
    return made.value;
  };
}
