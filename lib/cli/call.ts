import process from "node:process";
import type { FleetOptions } from "../../mod.ts";
import type { FleetgateError } from "../core/errors.ts";
import type { Terminal } from "./text/terminal.ts";

/** The flags of any command, as they were typed. */
export interface Flags {
  readonly repo?: string;
  readonly json?: boolean;
  readonly dryRun?: boolean;
  readonly force?: boolean;
  readonly dashboard?: boolean;
  readonly content?: boolean;
  readonly requestId?: string;
  readonly relay?: boolean;
  readonly package?: string;
  readonly senders?: string;
  readonly repos?: string;
  readonly app?: boolean;
  readonly mermaid?: boolean;
  readonly markdown?: boolean;
  readonly since?: string;
  readonly ttl?: string;
  readonly jobs?: string;
  readonly setup?: string;
  readonly test?: string;
  readonly verify?: string;
  readonly worktrees?: boolean;
  readonly proxy?: boolean;
  readonly timeout?: string;
  readonly live?: boolean;
  readonly land?: boolean;
  readonly watch?: boolean;
  readonly maxTickets?: string;
  readonly maxCost?: string;
  readonly for?: string;
  readonly lane?: string;
  readonly label?: string;
  readonly claim?: string;
  readonly head?: string;
  readonly title?: string;
  readonly base?: string;
  readonly body?: string;
  readonly bodyFile?: string;
  readonly draft?: boolean;
  readonly recovery?: boolean;
  readonly wait?: boolean;
  readonly failed?: boolean;
  readonly reason?: string;
  readonly met?: string;
  readonly unmet?: string;
  readonly unverifiable?: string;
}

/** One invocation. */
export interface Call {
  readonly args: readonly string[];
  /** Those of `args` that came after `--`. */
  readonly command: readonly string[];
  readonly flags: Flags;
  /** Every `--repo`, if it was repeated. */
  readonly repos?: readonly string[];
  /** What the common flags and the process make of a fleet's options. */
  readonly options: FleetOptions;
  readonly out: Terminal;
  readonly err: Terminal;
}

/** A command's answer, in both of its forms. */
export interface Answer {
  readonly json: unknown;
  text(): readonly string[];
  readonly exit?: number;
  /** Why it stopped short, when there is an answer all the same. */
  readonly error?: FleetgateError;
}

/** The code of a command. */
export type Handler = (call: Call) => Promise<Answer>;

/** `12` or `#12` as a number. Anything else stays text, so that the library's refusal can quote it. */
export function numberOf(typed: string): number {
  return (/^#?\d+$/.test(typed) ? Number(typed.replace("#", "")) : typed) as number;
}

/** The Claim that a command acts on when it names none. */
export const defaultClaim = (): string | undefined => process.env.FLEETGATE_CLAIM || undefined;

/** The entries of a flag such as `1,3`. */
export const listIn = (typed: string | undefined): string[] | undefined =>
  typed?.split(/[\s,]+/).filter(Boolean);
