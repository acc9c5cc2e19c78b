import { TOKEN_MASK } from "../secrets.ts";

/**
 * Masks `secrets` in a text that arrives in pieces. An end that may be the start of a secret is `held`,
 * to be put before the next piece.
 */
export function maskPiece(piece: string, secrets: readonly string[]): { ready: string; held: string } {
  const text = secrets.reduce((masked, secret) => masked.replaceAll(secret, TOKEN_MASK), piece);
  const longest = Math.max(0, ...secrets.map(({ length }) => length));
  let end = Math.max(0, text.length - longest);
  while (end < text.length && !secrets.some((secret) => secret.startsWith(text.slice(end)))) end++;
  return { ready: text.slice(0, end), held: text.slice(end) };
}
