// Takes the place of lib/adapters/stores/file.ts, so that a host's state folder is in memory.
import { createMemoryStore } from "../../../lib/adapters/stores/memory.ts";

const disks = new WeakMap();

/** Processes whose clocks have the same `disk` share each folder. */
export function createFileStore(root, clock) {
  const folders = disks.get(clock.disk) ?? new Map();
  disks.set(clock.disk, folders);
  if (!folders.has(root)) folders.set(root, { ...createMemoryStore(clock), reach: "host" });
  return folders.get(root);
}
