/** An inline Markdown link. */
export interface Link {
  readonly index: number;
  readonly end: number;
  /** Its address, decoded and without a fragment. */
  readonly target: string;
}

const LINK = /(?<!!)\[(?:[^[\]\n]|\[[^[\]\n]*\])*\]\((?:<([^<>\n]*)>|([^\s()[\]]*))(?: +"[^"\n]*")?\)/g;

/** The inline links in a text. Images are not among them. */
export function linksIn(text: string): Link[] {
  return [...text.matchAll(LINK)].map(({ 0: whole, 1: bracketed, 2: bare, index }) => ({
    index,
    end: index + whole.length,
    target: decoded((bracketed ?? bare ?? "").replace(/[#?].*/, "")),
  }));
}

function decoded(address: string): string {
  try {
    return decodeURI(address);
  } catch {
    return address;
  }
}
