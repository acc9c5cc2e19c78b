import { judgeGate, judgePush } from "../../core/doctor/access.ts";
import { unknown, type Verdict } from "../../core/doctor/check.ts";
import {
  judgeEviction,
  judgePersistence,
  judgeReach,
  type RedisInfo,
  readRedisInfo,
} from "../../core/doctor/stores.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { openBoard } from "../../shell/board/board.ts";
import type { Checklist } from "../../shell/doctor/checklist.ts";
import { gate } from "../../shell/gate/queue.ts";
import { once } from "../../shell/once.ts";
import type { Clock } from "../../shell/ports/clock.ts";
import type { Store } from "../../shell/ports/store.ts";
import { boardKeyOf } from "../boards.ts";
import type { Connection } from "../connect.ts";
import { createGitHubStore } from "../stores/github.ts";
import { createMemoryStore } from "../stores/memory.ts";
import { createRedisStore } from "../stores/redis.ts";
import { pushRefusalOf } from "./git.ts";

/** A copy of `store` in memory, made key by key. A key that cannot be read is empty: the store has its own check. */
export function copyOf(store: Store, clock: Clock): Store {
  const memory = createMemoryStore(clock);
  const copied = new Map<string, Promise<unknown>>();
  const copy = (key: string) =>
    store.read(key).then(
      ({ value }) => (value === undefined ? undefined : memory.swap(key, undefined, value)),
      () => undefined,
    );
  return {
    ...memory,
    async read(key) {
      if (!copied.has(key)) copied.set(key, copy(key));
      await copied.get(key);
      return memory.read(key);
    },
  };
}

/** Checks the store of `fleet` and the Gate, asking GitHub through `reader`. */
export async function checkStore(fleet: Connection, reader: Connection, { check }: Checklist): Promise<void> {
  const { store: name } = fleet.config;
  const [kind, elsewhere] = name.split(":");
  const onGitHub = kind === "github";
  const key = boardKeyOf(fleet);
  const store = once(() =>
    onGitHub ? createGitHubStore({ ...reader, repo: elsewhere ?? reader.repo() }) : fleet.local,
  );
  // Not the fleet's own board, whose followers record what they see.
  const board = once(() => openBoard(reader, store(), key).read(reader));

  await check("store", onGitHub ? [elsewhere ? "token" : "repository"] : [], async () => {
    await (onGitHub ? board() : store().read(key));
    return judgeReach(store().reach, store().locate(key));
  });
  if (onGitHub && elsewhere)
    await check("store contents", ["store"], async () =>
      judgePush(elsewhere, await pushRefusalOf(reader)(elsewhere)),
    );
  if (kind?.startsWith("redis")) {
    const info = once(() => createRedisStore(name).info());
    const judged = (judge: (info: RedisInfo) => Verdict) => async () => {
      try {
        return judge(readRedisInfo(await info()));
      } catch (error) {
        if (!isFleetgateError(error, "store-unavailable")) throw error;
        return unknown(
          error.message,
          'Allow INFO, or see that it has "appendonly yes" and "maxmemory-policy noeviction".',
        );
      }
    };
    await check("redis persistence", ["store"], judged(judgePersistence));
    await check("redis eviction", ["store"], judged(judgeEviction));
  }
  await check("gate", ["repository", "store"], async () => judgeGate(await gate(reader, await board())));
}
