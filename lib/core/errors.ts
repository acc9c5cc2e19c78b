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
  bug: EXIT.bug,
} as const;

/** The stable name of a failure, for programs to branch on. */
export type ErrorCode = keyof typeof EXIT_BY_CODE;

/** Every {@link ErrorCode}. */
export const ERROR_CODES = Object.keys(EXIT_BY_CODE) as ErrorCode[];

/** What the CLI exits with after a failure. */
export const exitCodeOf = (code: ErrorCode): number => EXIT_BY_CODE[code];

/** A failure that fleetgate foresaw: `message` names the cause and `fix` says what to do about it. */
export class FleetgateError extends Error {
  override readonly name = "FleetgateError";
  readonly code: ErrorCode;
  readonly fix: string;
  /** What the CLI exits with. */
  readonly exitCode: number;
  /** Facts that belong to this code, such as `retryAt` for `throttled`. */
  readonly details: Readonly<Record<string, unknown>>;

  constructor(code: ErrorCode, message: string, fix: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.fix = fix;
    this.exitCode = exitCodeOf(code);
    this.details = details;
  }
}

/** The same failure, with more facts. */
export function withDetails({ code, message, fix, details }: FleetgateError, more: object): FleetgateError {
  return new FleetgateError(code, message, fix, { ...details, ...more });
}

/** Whether `error` is a {@link FleetgateError}, with one of `codes` if any are given. */
export function isFleetgateError(error: unknown, ...codes: ErrorCode[]): error is FleetgateError {
  return error instanceof FleetgateError && (codes.length === 0 || codes.includes(error.code));
}

/** Whether GitHub refused a write because the conversation is locked. */
export function isLockedConversation(error: unknown): boolean {
  return isFleetgateError(error) && error.details.refusedBy === "locked-conversation";
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
