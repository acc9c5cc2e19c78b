// Whether a store keeps what it is given.
import { failed, passed, type Verdict } from "./check.ts";

/** The fields of Redis's `INFO`, which hosted servers answer even where they turn `CONFIG` off. */
export type RedisInfo = Readonly<Record<string, string | undefined>>;

/** Reads the reply to `INFO`. */
export const readRedisInfo = (text: string): RedisInfo =>
  Object.fromEntries([...text.matchAll(/^(\w+):(.*)/gm)].map(([, name, value]) => [name, value]));

/** Whether a store that could be read at `place` keeps workers apart. */
export function judgeReach(reach: "process" | "host" | "fleet", place: string): Verdict {
  if (reach === "process") {
    return failed(
      "Leases are kept in memory, where no other process sees them",
      'Set "store" to "github", "file" or a redis:// URL.',
    );
  }
  return passed(`Shared by ${reach === "host" ? "this host alone" : "every host"}: ${place}`);
}

/** Whether Redis takes writes, and still has them after a restart. */
export function judgePersistence(info: RedisInfo): Verdict {
  if (info.role === "slave")
    return failed("The server is a replica", 'Point "store" at the primary, for every worker.');
  if (info.aof_enabled !== "1") {
    return failed(
      "appendonly is off, so a restart forgets leases, and two workers may take one Ticket",
      'Set "appendonly yes" in the server\'s configuration.',
    );
  }
  if (info.aof_last_write_status === "err")
    return failed("The server cannot write its append-only file", "Free or repair its disk.");
  return passed("appendonly is on");
}

/** Whether Redis may drop a key to make room. A `volatile` policy drops those that expire, as journals do. */
export function judgeEviction({ maxmemory, maxmemory_policy: policy }: RedisInfo): Verdict {
  if (policy === "noeviction") return passed("The policy is noeviction");
  if (maxmemory === "0") return passed("There is no memory limit, so nothing is evicted");
  return failed(
    `The policy ${policy} lets a full server drop the fleet's records`,
    'Set "maxmemory-policy noeviction" in the server\'s configuration.',
  );
}
