import t from "tap";
import {
  ERROR_CODES,
  exitCodeOf,
  FleetgateError,
  isFleetgateError,
  isLockedConversation,
  messageOf,
  withDetails,
} from "../../lib/core/errors.ts";

const throttled = () => new FleetgateError("throttled", "Too soon", "Wait.", { retryAt: 5, rule: "gap" });

t.test("every code has the exit status of its kind", async (t) => {
  const codes = [
    "too-complex",
    "no-token",
    "sender-refused",
    "github-failed",
    "unconfirmed",
    "throttled",
    "gate-closed",
    "claim-lost",
    "paused",
    "bug",
  ];
  t.strictSame(codes.map(exitCodeOf), [2, 3, 4, 5, 6, 10, 11, 12, 13, 70]);
  t.strictSame(new Set(ERROR_CODES.map(exitCodeOf)), new Set(codes.map(exitCodeOf)));
});

t.test("more facts leave the failure as it was", async (t) => {
  const { name, code, message, fix, exitCode, details } = withDetails(throttled(), { rule: "hour" });
  t.strictSame(
    [name, code, message, fix, exitCode],
    ["FleetgateError", "throttled", "Too soon", "Wait.", 10],
  );
  t.strictSame(details, { retryAt: 5, rule: "hour" });
});

t.test("a foreseen failure is told by its class, and by any of the codes given", async (t) => {
  t.ok(isFleetgateError(throttled()));
  t.ok(isFleetgateError(throttled(), "bug", "throttled"));
  t.notOk(isFleetgateError(throttled(), "bug"));
  t.notOk(isFleetgateError(Object.assign(new Error(), { code: "bug" }), "bug"));
});

t.test("whatever was thrown has a message", async (t) => {
  t.strictSame([new Error("broken"), "text", 7].map(messageOf), ["broken", "text", "7"]);
});

t.test("a failure with more facts keeps the first as its cause", async (t) => {
  const first = throttled();
  t.equal(withDetails(first, {}).cause, first);
  t.strictSame(new FleetgateError("bug", "Broken", "Report it.").details, {});
});

t.test("a locked conversation is told by its detail, whatever the message says", async (t) => {
  const refusal = (code, refusedBy) => new FleetgateError(code, "locked", "Wait.", { refusedBy });
  const errors = [
    refusal("no-permission", "locked-conversation"),
    refusal("github-refused", "locked-conversation"),
    refusal("unconfirmed", "locked-conversation"),
    refusal("no-permission", "saml"),
    new Error("locked"),
  ];
  t.strictSame(errors.map(isLockedConversation), [true, true, false, false, false]);
});
