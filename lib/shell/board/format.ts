import * as v from "valibot";
import {
  type Board,
  EMPTY_BOARD,
  ENDINGS,
  GRADES,
  PHASES,
  REWORK_KINDS,
  shed,
} from "../../core/claims/board.ts";
import type { Format } from "../records/record.ts";

const text = v.string();
const number = v.number();
const flag = v.boolean();

const checked = v.object({
  sha: text,
  at: number,
  by: v.optional(v.picklist(["verify", "test"])),
  land: flag,
  sent: v.optional(v.picklist(["update", "enqueue"])),
  turnUntil: v.optional(number),
  baseWasRed: v.optional(flag),
  refused: v.optional(v.object({ state: text, message: text })),
});

const usage = v.object({ costUsd: v.optional(number), tokens: v.optional(number) });

const lease = v.object({
  id: text,
  phase: v.picklist(PHASES),
  worker: text,
  login: text,
  host: v.optional(text),
  since: number,
  expiresAt: number,
  ttl: number,
  formerLogin: v.optional(text),
  assigned: flag,
  criteria: v.array(text),
  branch: text,
  slot: flag,
  managed: flag,
  reason: v.optional(text),
  closes: v.optional(number),
  labels: v.optional(v.record(text, text)),
  labelId: v.optional(text),
  checked: v.optional(checked),
  base: v.optional(text),
  fork: v.optional(text),
  rework: v.optional(v.array(v.picklist(REWORK_KINDS))),
  usage: v.optional(usage),
  answering: v.optional(v.array(text)),
});

const entry = v.object({
  repo: text,
  number,
  lease: v.optional(lease),
  attempts: number,
  lastFailure: v.optional(text),
  coolsUntil: v.optional(number),
  failedAt: v.optional(number),
  refunded: v.optional(flag),
  rounds: v.optional(number),
  answered: v.optional(v.array(text)),
  grades: v.record(text, v.picklist(GRADES)),
  pull: v.optional(number),
  handedOff: v.optional(flag),
  handOff: v.optional(v.object({ reason: text, answer: v.optional(text) })),
  touchedAt: number,
});

const ended = v.object({
  repo: text,
  number,
  claim: text,
  outcome: v.optional(v.picklist(ENDINGS)),
  at: number,
  host: v.optional(text),
  workedMs: v.optional(number),
  usage: v.optional(usage),
  why: v.optional(text),
  pull: v.optional(number),
});

const grant = v.object({ id: text, content: flag, writes: number, from: number, until: number });

const pace = v.object({
  login: text,
  hosts: v.array(
    v.object({ id: text, sent: v.array(number), content: v.array(number), grants: v.array(grant) }),
  ),
  stop: v.optional(v.object({ until: number, strikes: number })),
});

/** The stored form of a {@link Board}. Version 2 only adds to version 1, but a reader of that would drop what it adds. */
export const BOARD: Format<Board> = {
  name: "board",
  version: 2,
  opens: [1],
  empty: EMPTY_BOARD,
  shed,
  recovery:
    'Stop the fleet and delete it. Then run "fleetgate release --force N" for each issue left in progress.',
  schema: v.object({
    entries: v.array(entry),
    locks: v.array(v.object({ name: text, slot: flag, worker: text, expiresAt: number })),
    opened: v.array(v.object({ repo: text, number, at: number })),
    handovers: number,
    admittedAt: number,
    pause: v.optional(v.object({ reason: v.optional(text), at: number, by: text })),
    deliveredAt: v.optional(number),
    paces: v.optional(v.array(pace)),
    ended: v.optional(v.array(ended)),
  }),
};
