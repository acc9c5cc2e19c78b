import prettyMs from "pretty-ms";

/** `2m 30s`. Whole seconds, once there is one. */
export function span(ms: number): string {
  return prettyMs(ms < 1000 ? Math.max(0, Math.round(ms)) : Math.round(ms / 1000) * 1000);
}

/** The local time of day. */
export function clockTime(at: number): string {
  return new Date(at).toTimeString().slice(0, 8);
}
