import process from "node:process";
import type { CallOptions, Fleet, FleetOptions } from "../../mod.ts";
import type { FleetgateError } from "../core/errors.ts";
import type { Flags } from "./commands.ts";
import type { Terminal } from "./text/terminal.ts";

export type { Flags };

/** One invocation. */
export interface CommandCall {
  readonly args: readonly string[];
  /** Those of `args` that came after `--`. */
  readonly command: readonly string[];
  readonly flags: Flags;
  /** Every `--repo`, if it was repeated. */
  readonly repos?: readonly string[];
  /** What the common flags and the process make of a fleet's options. */
  readonly options: CallOptions & Pick<FleetOptions, "onSecret">;
  /** The fleet that all calls of an MCP server share. */
  readonly fleet?: Fleet;
  /** What the file `-` holds, where the process's own standard input is not the caller's. */
  readonly stdin?: string;
  readonly out: Terminal;
  readonly err: Terminal;
}

/** A command's answer, in both of its forms. */
export interface Answer {
  /** Absent if stdout is not for an answer. */
  readonly json?: unknown;
  text(): readonly string[];
  readonly exit?: number;
  /** Why it stopped short, when there is an answer all the same. */
  readonly error?: FleetgateError;
}

/** The code of a command. */
export type Handler = (call: CommandCall) => Promise<Answer>;

/** `12` or `#12` as a number. Anything else stays text, so that the library's refusal can quote it. */
export function numberOf(typed: string): number {
  return (/^#?\d+$/.test(typed) ? Number(typed.replace("#", "")) : typed) as number;
}

/** The Claim that a command acts on when it names none. */
export const defaultClaim = (): string | undefined => process.env.FLEETGATE_CLAIM || undefined;

/** The entries of a flag such as `1,3`. */
export const listIn = (typed: string | undefined): string[] | undefined =>
  typed?.split(/[\s,]+/).filter(Boolean);
