import { Buffer } from "node:buffer";
import { messageOf } from "../../core/errors.ts";
import { withTimeout } from "./http.ts";

/** A log can be hundreds of megabytes, and its host does not serve the end alone. */
const DOWNLOAD_MS = 120_000;

async function tailOf(body: AsyncIterable<Uint8Array>, bytes: number): Promise<string> {
  const kept: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    kept.push(chunk);
    size += chunk.length;
    while (size - (kept[0] as Uint8Array).length >= bytes) size -= (kept.shift() as Uint8Array).length;
  }
  return Buffer.concat(kept).subarray(-bytes).toString();
}

/** The last `bytes` of the text at a signed URL, which is asked for with no token. No more is held at any time. */
export function downloadTail(
  fetch: typeof globalThis.fetch,
  url: URL,
  bytes: number,
  signal: AbortSignal | undefined,
): Promise<string> {
  async function download(signal: AbortSignal): Promise<string> {
    const { ok, status, body } = await fetch(url.href, { method: "GET", signal });
    if (ok) return body ? tailOf(body, bytes) : "";
    await body?.cancel();
    throw new Error(`HTTP ${status}`);
  }
  return withTimeout(signal, download, DOWNLOAD_MS).catch((cause) => {
    throw new Error(`The download from ${url.host} failed: ${messageOf(cause)}`, { cause });
  });
}
