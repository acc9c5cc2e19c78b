import { clip } from "../words.ts";

const LONGEST_NAME = 40;
const COLOURS = "amber azure black blue brown coral green grey ivory jade lilac olive pink red teal white";
const ANIMALS = "badger crane deer finch fox hare heron lynx mole moth newt otter owl seal swan wren";

/**
 * The name that a person gave a host, or else a nickname such as `teal-otter-3f`. The board can be public, so the
 * nickname holds only 16 bits of `digest`, the hash of the machine's name in hex.
 */
export function hostNameOf(given: string | undefined, digest: string): string {
  const pick = (words: string, at: number) => words.split(" ")[Number.parseInt(digest.charAt(at), 16)];
  return (
    clip(given?.trim() ?? "", LONGEST_NAME) || `${pick(COLOURS, 0)}-${pick(ANIMALS, 1)}-${digest.slice(2, 4)}`
  );
}
