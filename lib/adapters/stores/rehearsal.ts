import type { Store } from "../../shell/ports/store.ts";

/** A view of `store` whose swaps go no further than the view: the rules run for real, and nothing changes. */
export function rehearse(store: Store): Store {
  const changed = new Map<string, string>();
  return {
    ...store,
    async read(key) {
      const snapshot = await store.read(key);
      return { ...snapshot, value: changed.get(key) ?? snapshot.value };
    },
    async swap(key, version, value) {
      changed.set(key, value);
      return version ?? "";
    },
  };
}
