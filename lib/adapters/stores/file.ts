import fs from "node:fs";
import { dirname, join } from "node:path";
import { FleetgateError, messageOf } from "../../core/errors.ts";
import { DAY_MS } from "../../core/time.ts";
import type { Clock } from "../../shell/ports/clock.ts";
import type { Store } from "../../shell/ports/store.ts";

const PRUNE_EVERY_MS = DAY_MS;

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

/** What `act` returns, or nothing if it fails with one of `codes`. */
function unless<T>(codes: string[], act: () => T): T | undefined {
  try {
    return act();
  } catch (error) {
    if (codes.includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

const namesIn = (folder: string) => unless(["ENOENT"], () => fs.readdirSync(folder)) ?? [];
const versionsOf = (names: string[]) =>
  names.filter((name) => /^\d+\.json$/.test(name)).map((name) => Number.parseInt(name, 10));

/**
 * A Store for one host. A key is a folder of numbered files, of which the highest is the value.
 * A swap links a finished draft to the next number, which only one process can do. There is no lock,
 * so a process killed at any instant holds nobody up and leaves nothing half written.
 * Calls are synchronous: each is shorter than a trip through the thread pool.
 */
export function createFileStore(root: string, clock: Clock): Store {
  const locate = (key: string) =>
    join(root, ...key.split("/").map((part) => encodeURIComponent(part).replace(/^\./, "%2E")));

  function guarded<T>(act: () => T): T {
    try {
      return act();
    } catch (error) {
      throw new FleetgateError(
        "store-unavailable",
        `The state folder ${root} cannot be used: ${messageOf(error)}`,
        'Make it writable, point FLEETGATE_STATE_DIR at another, or set "store" to a redis:// URL.',
        {},
        { cause: error },
      );
    }
  }

  function read(folder: string): { value: string | undefined; version: string | undefined } {
    for (let missed = -1; ; ) {
      const latest = Math.max(0, ...versionsOf(namesIn(folder)));
      if (latest === 0) return { value: undefined, version: undefined };
      // Gone means superseded since the listing, unless it is listed again.
      const value = unless(latest === missed ? [] : ["ENOENT"], () =>
        fs.readFileSync(join(folder, `${latest}.json`), "utf8"),
      );
      if (value !== undefined) return { value, version: String(latest) };
      missed = latest;
    }
  }

  function swap(folder: string, next: number, value: string): boolean {
    if (next === 1) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const draft = join(folder, `${next}.${Math.random().toString(36).slice(2)}.draft`);
    const linked = unless(["EEXIST", "ENOENT"], () => {
      fs.writeFileSync(draft, value);
      fs.linkSync(draft, join(folder, `${next}.json`));
      return true;
    });
    const names = namesIn(folder);
    const latest = Math.max(0, ...versionsOf(names));
    for (const name of names) {
      const spent = Number.parseInt(name, 10) < latest + Number(name.endsWith(".draft"));
      if (spent) fs.rmSync(join(folder, name), { force: true });
    }
    // A slow writer can link a number that was used and cleared long ago. It is then not the highest.
    return linked === true && latest === next;
  }

  /** Forgets the siblings of a new key that have outlived `keepMs`, at most once a day. File times are real ones. */
  function prune(parent: string, keepMs: number): void {
    const age = (path: string) => Date.now() - (fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    const mark = join(parent, ".pruned");
    if (age(mark) < PRUNE_EVERY_MS) return;
    fs.writeFileSync(mark, "");
    for (const path of namesIn(parent).map((name) => join(parent, name))) {
      if (age(path) > keepMs) fs.rmSync(path, { recursive: true, force: true });
    }
  }

  return {
    reach: "host",
    backoffMs: 0,
    lagMs: 0,
    locate,
    read: async (key) => guarded(() => ({ ...read(locate(key)), now: clock.now() })),
    swap: async (key, version, value, keepMs) =>
      guarded(() => {
        const next = Number(version ?? 0) + 1;
        const won = swap(locate(key), next, value);
        if (won && version === undefined && keepMs !== undefined) prune(dirname(locate(key)), keepMs);
        return won ? String(next) : undefined;
      }),
  };
}
