import { MAX_TEXT } from "./op.ts";

/** The longest `requestId`. */
export const MAX_REQUEST_ID = 100;

/** The length of the digest of a Stroke's actions. */
export const DIGEST_LENGTH = 12;

/** The most actions in one Stroke. */
export const MAX_ACTIONS = 1000;

/** What ties an issue, pull request or comment to the action that created it. */
export interface Marker {
  readonly requestId: string;
  readonly index: number;
  readonly digest: string;
}

const MARKER = /<!-- fleetgate:stroke:v1:(\S+):(\d+):(\w+) -->/;

/** `body`, ending in a marker that GitHub does not show. */
export function withMarker(body: string, { requestId, index, digest }: Marker): string {
  return `${body}${body && "\n\n"}<!-- fleetgate:stroke:v1:${requestId}:${index}:${digest} -->`;
}

/** The marker of `requestId` in `body`. People add text below it, and may quote another's above. */
export function markerIn(body: string, requestId: string): Marker | undefined {
  const start = body.lastIndexOf("<!-- fleetgate:stroke:");
  const [, id, index, digest = ""] = MARKER.exec(body.slice(start, body.indexOf("-->", start) + 3)) ?? [];
  return id === requestId ? { requestId, index: Number(index), digest } : undefined;
}

/** The characters of a body that the longest marker takes. */
const MARKER_ROOM: number =
  withMarker("x", {
    requestId: "x".repeat(MAX_REQUEST_ID),
    index: MAX_ACTIONS,
    digest: "x".repeat(DIGEST_LENGTH),
  }).length - 1;

/** The most characters in a body that will carry a marker. */
export const MAX_BODY: number = MAX_TEXT.body - MARKER_ROOM;

/** The most that a `{{name}}` grows to: `owner/repo#2147483647`, with the longest names that GitHub allows. */
export const LONGEST_REFERENCE: number = 39 + 1 + 100 + 11;
