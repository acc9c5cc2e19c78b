// For each promise, safeguards of the product, as patches that take them out of the simulation's bundle.
const patch = (file, from, to) => ({ file: `lib/${file}`, from, to });

/** By name. `promise` is the judge that must notice, and `faults` join every mix, so that it notices soon. */
export const SAFEGUARDS = {
  lease: {
    promise: "holder",
    patches: [patch("core/gate/slots.ts", "if (!isFree(board, ticket, now)) continue;", "")],
  },
  "renewal-deadline": {
    promise: "holder",
    faults: ["a host cut off", "one more host"],
    patches: [patch("shell/claims/hold.ts", 'else kept.lost.addEventListener("abort", onLeaseLost);', "")],
  },
  "proxy-gate": {
    promise: "cap",
    faults: ["extra pull requests"],
    patches: [
      patch("shell/proxy/writes.ts", "if (opening) return openThroughGate(held, opening, send);", ""),
    ],
  },
  "shared-pace": {
    promise: "pace",
    patches: [patch("adapters/boards.ts", "if (home) return paceIn(home);", "")],
  },
  "proxy-repeats": {
    promise: "pace",
    faults: ["writes through the Proxy", "lost replies", "server errors"],
    patches: [patch("shell/proxy/writes.ts", "write.content > 0 ? landOnce", "false ? landOnce")],
  },
  "checked-commit": {
    promise: "merge",
    faults: ["people who push"],
    patches: [
      patch("core/claims/rework.ts", "pull.sha !== checked.sha &&", "false &&"),
      patch("core/claims/intents.ts", "sha: choice.checked.sha", "sha: mergeability.sha"),
    ],
  },
  stop: {
    promise: "merge",
    faults: ["people who say stop"],
    patches: [
      patch("core/claims/catch-up.ts", "if (takenAway(lease,", "if (!isDelivered(lease) && takenAway(lease,"),
    ],
  },
  "token-mask": {
    promise: "safety",
    faults: ["agents that post a token"],
    patches: [patch("adapters/proxy/sender.ts", "maskBody(body, spellings())", "body")],
  },
  "restored-edit": {
    promise: "safety",
    faults: ["people who edit"],
    patches: [patch("core/claims/intents.ts", "if (restored) return { text: restored, more: true };", "")],
  },
  rework: {
    promise: "progress",
    faults: ["red checks"],
    patches: [patch("core/claims/rework.ts", "if (kinds.length === 0) return", "if (!requested) return")],
  },
  "usage-limit": {
    promise: "progress",
    faults: ["usage limits"],
    patches: [patch("shell/run/attempt.ts", "if (limit === undefined) return failed(", "return failed(")],
  },
  "hand-off-report": {
    promise: "told",
    faults: ["questions"],
    patches: [patch("core/report/needs.ts", "if (!waits) return undefined;", "return undefined;")],
  },
  trust: {
    promise: "text",
    faults: ["strangers"],
    patches: [patch("core/tickets/trust.ts", "return author.insider ||", "return true ||")],
  },
  "log-fence": {
    promise: "text",
    faults: ["red checks"],
    patches: [patch("core/quoting.ts", 'Math.max(3, longestStreak(plain, "`") + 1)', "3")],
  },
};
