import type { PaceRule } from "./turns.ts";

/** What each rule waits for, in a person's words. */
export const RULE_WORDS: Readonly<Record<PaceRule, string>> = {
  gap: "the gap between writes",
  hour: "the hourly limit",
  stop: "GitHub's rate limit",
  burst: "the limit on bursts of new content",
  batch: "the gap within a batch",
};
