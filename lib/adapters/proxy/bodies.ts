import { Buffer } from "node:buffer";
import { maskPiece } from "../../core/proxy/masking.ts";

/** A body that was read whole, or one that is still arriving. */
export type Body = Uint8Array<ArrayBuffer> | ReadableStream<Uint8Array> | null;

/** Reads a body whole if it has at most `most` bytes. A longer one comes back as a stream, with nothing missing. */
export async function wholeIfShort(stream: ReadableStream<Uint8Array> | null, most: number): Promise<Body> {
  if (!stream) return null;
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  for (let size = 0; size <= most; ) {
    const { done, value } = await reader.read();
    if (done) return Buffer.concat(chunks);
    chunks.push(value);
    size += value.length;
  }
  return new ReadableStream({
    async pull(controller) {
      const chunk = chunks.shift() ?? (await reader.read()).value;
      if (chunk) controller.enqueue(chunk);
      else controller.close();
    },
    cancel: (reason) => reader.cancel(reason),
  });
}

/** The JSON in a body that was read whole, if it holds any. */
export function jsonOf(body: Body): unknown {
  try {
    return body instanceof Uint8Array ? JSON.parse(new TextDecoder().decode(body)) : undefined;
  } catch {
    return undefined;
  }
}

/** `text` with each of `secrets` masked. */
export function maskText(text: string, secrets: readonly string[]): string {
  const { ready, held } = maskPiece(text, secrets);
  return ready + held;
}

// Latin-1 has one character for each byte, so whatever is not a secret comes through unchanged.
const textOf = (bytes: Uint8Array) =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
const bytesOf = (text: string) => Buffer.from(text, "latin1");

/** A body with each of `secrets` masked, also one that is split between two chunks. */
export function maskBody(body: Body, secrets: readonly string[]): Body {
  if (!(body instanceof ReadableStream)) return body && bytesOf(maskText(textOf(body), secrets));
  let rest = "";
  return body.pipeThrough(
    new TransformStream({
      transform(chunk, controller) {
        const { ready, held } = maskPiece(rest + textOf(chunk), secrets);
        rest = held;
        if (ready) controller.enqueue(bytesOf(ready));
      },
      flush(controller) {
        if (rest) controller.enqueue(bytesOf(rest));
      },
    }),
  );
}
