import { Buffer } from "node:buffer";
import fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { DAY_MS } from "../../core/time.ts";
import type { Connection } from "../connect.ts";
import type { Host } from "../host/environment.ts";
import { stateFolder } from "../setup.ts";

const MIB = 2 ** 20;

/** A log over `most` bytes is cut down to its first `head` and its last `tail`. */
const LOG_BYTES = { most: 10 * MIB, head: MIB, tail: 4 * MIB };
/** Logs are kept for `mostMs`. Beyond `bytes` in all they go sooner, but not within `leastMs`, as their Job may be running. */
const LOGS_KEPT = { mostMs: 14 * DAY_MS, leastMs: DAY_MS, bytes: 1024 * MIB };

const CUT_NOTE = "\n[fleetgate: the middle of this log was cut out]\n";
/** A Claim's id, then the ending of a log or a brief; or a Ticket's last output. */
const JOB_FILE = /(^|\/)\d+-\w+\.(log|test\.log|verify\.log|md|json|usage\.json)$/;

/** Where the logs of every repository are. */
export const logsFolder = (host: Host): string => join(stateFolder(host), "logs");

/** Where the output of a Claim's Job goes. */
export const logPath = ({ host, repo }: Connection, claim: string, ending = "log"): string =>
  join(logsFolder(host), repo(), `${claim}.${ending}`);

/** How many bytes a log has so far. */
export const logSize = (path: string): number => fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** The last `bytes` of what a log has gained since it had the size `since`. If it was cut meanwhile, its last `bytes`. */
export async function logTail(path: string, bytes: number, since = 0): Promise<string> {
  const size = logSize(path);
  const start = Math.max(size < since ? 0 : since, size - bytes);
  return start < size ? text(fs.createReadStream(path, { start })) : "";
}

const sizeOf = (descriptor: number) => fs.fstatSync(descriptor).size;

/** Whether the open log needs {@link cutLog}. */
export const isOverCap = (descriptor: number): boolean => sizeOf(descriptor) > LOG_BYTES.most;

/** Cuts the middle out of a log that is open to read and append. What is written meanwhile would be lost. */
export function cutLog(descriptor: number): void {
  const tail = Buffer.alloc(LOG_BYTES.tail);
  const readTail = () =>
    fs.readSync(descriptor, tail, 0, tail.length, Math.max(0, sizeOf(descriptor) - tail.length));
  const before = sizeOf(descriptor);
  let length = readTail();
  // A writer that was just paused may have finished one more write.
  if (sizeOf(descriptor) !== before) length = readTail();
  fs.ftruncateSync(descriptor, LOG_BYTES.head);
  fs.writeFileSync(descriptor, Buffer.concat([Buffer.from(CUT_NOTE), tail.subarray(0, length)]));
}

/** Deletes the logs and briefs under `folder` that {@link LOGS_KEPT} does not keep. */
export function pruneLogs(folder: string, now: number): void {
  const files = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => JOB_FILE.test(name))
    .flatMap((name) => {
      const path = join(folder, name);
      // Another Run may have just pruned it.
      const stats = fs.lstatSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? [{ path, size: stats.size, age: now - stats.mtimeMs }] : [];
    })
    .sort((a, b) => a.age - b.age);
  let total = 0;
  for (const { path, size, age } of files) {
    total += size;
    const keptMs = total > LOGS_KEPT.bytes ? LOGS_KEPT.leastMs : LOGS_KEPT.mostMs;
    if (age > keptMs) fs.rmSync(path, { force: true });
  }
}
