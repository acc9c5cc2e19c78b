import type { DetailsByCode, WorkSoFar } from "./error-details.ts";

/** The process exit status for each outcome. */
export const EXIT = {
  done: 0,
  findings: 1,
  invalid: 2,
  missing: 3,
  senderRefused: 4,
  github: 5,
  unconfirmed: 6,
  throttled: 10,
  gateClosed: 11,
  claimLost: 12,
  paused: 13,
  bug: 70,
} as const;

const EXIT_BY_CODE = {
  "invalid-input": EXIT.invalid,
  "invalid-config": EXIT.invalid,
  "too-complex": EXIT.invalid,
  "no-token": EXIT.missing,
  "bad-token": EXIT.missing,
  "no-repository": EXIT.missing,
  "no-permission": EXIT.missing,
  "missing-label": EXIT.missing,
  "no-workflow": EXIT.missing,
  "missing-package": EXIT.missing,
  "sender-refused": EXIT.senderRefused,
  "relay-not-run": EXIT.github,
  "unsupported-server": EXIT.github,
  "github-refused": EXIT.github,
  "github-failed": EXIT.github,
  "store-unavailable": EXIT.missing,
  "store-unusable": EXIT.missing,
  unconfirmed: EXIT.unconfirmed,
  throttled: EXIT.throttled,
  "rate-limited": EXIT.throttled,
  "pace-unrecorded": EXIT.throttled,
  "gate-closed": EXIT.gateClosed,
  "claim-lost": EXIT.claimLost,
  paused: EXIT.paused,
  bug: EXIT.bug,
} as const;

/** The stable name of a failure, for programs to branch on. */
export type ErrorCode = keyof typeof EXIT_BY_CODE;

/** Every {@link ErrorCode}. */
export const ERROR_CODES = Object.keys(EXIT_BY_CODE) as ErrorCode[];

/** What the CLI exits with after a failure. */
export const exitCodeOf = (code: ErrorCode): number => EXIT_BY_CODE[code];

/** The `details` of a failure with this code. */
export type ErrorDetails<Code extends ErrorCode = ErrorCode> = {
  [Each in ErrorCode]: WorkSoFar & (Each extends keyof DetailsByCode ? DetailsByCode[Each] : unknown);
}[Code];

/** A failure that fleetgate foresaw: `message` names the cause and `fix` says what to do about it. */
export class FleetgateError<Code extends ErrorCode = ErrorCode> extends Error {
  override readonly name = "FleetgateError";
  readonly code: Code;
  readonly fix: string;
  /** What the CLI exits with. */
  readonly exitCode: number;
  /** Facts that belong to this code, such as `retryAt` for `throttled`. {@link isFleetgateError} narrows them. */
  readonly details: ErrorDetails<Code>;

  constructor(
    code: Code,
    message: string,
    fix: string,
    ...rest: WorkSoFar extends ErrorDetails<Code>
      ? [details?: ErrorDetails<Code>, options?: ErrorOptions]
      : [details: ErrorDetails<Code>, options?: ErrorOptions]
  ) {
    const [details = {}, options] = rest;
    super(message, options);
    this.code = code;
    this.fix = fix;
    this.exitCode = exitCodeOf(code);
    this.details = details as ErrorDetails<Code>;
  }
}

/** The same failure, with more facts. */
export function withDetails(error: FleetgateError, more: Partial<ErrorDetails>): FleetgateError {
  const { code, message, fix, details } = error;
  return new FleetgateError(code, message, fix, { ...details, ...more }, { cause: error });
}

/** Whether `error` is a {@link FleetgateError}, with one of `codes` if any are given. */
export function isFleetgateError<Code extends ErrorCode = ErrorCode>(
  error: unknown,
  ...codes: Code[]
): error is FleetgateError<Code> {
  return error instanceof FleetgateError && (codes.length === 0 || codes.includes(error.code));
}

/** Whether GitHub refused a write because the conversation is locked. */
export function isLockedConversation(error: unknown): boolean {
  return (
    isFleetgateError(error, "no-permission", "github-refused") &&
    error.details.refusedBy === "locked-conversation"
  );
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
