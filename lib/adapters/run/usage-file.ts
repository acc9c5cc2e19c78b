import fs from "node:fs";
import { messageOf } from "../../core/errors.ts";
import type { Job } from "../../shell/run/agent.ts";
import { ignoreUsage } from "../../shell/run/usage.ts";
import type { Connection } from "../connect.ts";
import { logPath } from "./logs.ts";

const MOST_BYTES = 4096;

/** The value of `FLEETGATE_USAGE`. */
export const usagePath = (context: Connection, { claim }: Job): string =>
  logPath(context, claim, "usage.json");

/** Reports what a command left in the usage file, and removes that, so that the Job's next command starts afresh. */
export function collectUsage(context: Connection, job: Job): void {
  const path = usagePath(context, job);
  try {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return;
    const isSmallFile = stats.isFile() && stats.size <= MOST_BYTES;
    const text = isSmallFile ? fs.readFileSync(path, "utf8").trim() : undefined;
    fs.rmSync(path, { recursive: true });
    if (text === undefined) throw new Error(`it is not a file of at most ${MOST_BYTES} bytes`);
    if (text !== "") job.reportUsage(JSON.parse(text));
  } catch (error) {
    const why = `FLEETGATE_USAGE must hold JSON such as {"costUsd":0.42}: ${messageOf(error)}`;
    ignoreUsage(context, job.ticket.number, why);
  }
}
