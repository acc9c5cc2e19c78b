/** What stands in for a secret, unless it is given a mask of its own. */
export const MASK = "[secret]";

/** What stands in for a GitHub token. */
export const TOKEN_MASK = "[token]";

/** GitHub's prefixes, then a run too long for a word. An installation's token may go on as an id and a JWT. */
const TOKEN_SHAPE = /(?:gh[opsur]|github_pat)_(?:\d+_)?[A-Za-z\d]{20}(?:[\w.-]*\w)?/g;

/** A password such as "redis" or "1234" is also an ordinary word or number, and masking it would garble labels and branches. */
const ORDINARY = /^(?:.{0,5}|[a-z]{1,9}|\d{1,9})$/is;
/** A shorter secret could be part of a commit's id by chance, so it counts only as a whole word. */
const UNMISTAKABLE_LENGTH = 12;
/** How much of a secret must be left by `clip` for it to be recognised. */
const SHORTEST_STUMP = 8;
const ELLIPSIS = "…";

const literal = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/** `text` with its percent escapes read, or as it is if they are not well formed. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The ways that `secret` may be written: plain, in a URL, in JSON, and for a key, each line by itself. */
export function spellingsOf(secret: string): string[] {
  const whole = secret.trim();
  const isKey = whole.includes("PRIVATE KEY-----");
  const parts = isKey ? whole.replace(/-----[A-Z ]+-----/g, " ").split(/\s|\\[nr]/) : [whole];
  const spellings = parts
    .filter((part) => !ORDINARY.test(part))
    .flatMap((part) => [
      part,
      part.replace(/[^\w!'()*.~\p{Surrogate}-]/gu, encodeURIComponent),
      JSON.stringify(part).slice(1, -1),
    ]);
  return [...new Set(spellings)];
}

/** `text` with whatever looks like a GitHub token masked. */
export const withoutTokens = (text: string): string => text.replace(TOKEN_SHAPE, TOKEN_MASK);

/** The passwords in an address, as typed and as meant. It need not be a well-formed URL. */
export function passwordsIn(address: string): string[] {
  const [, login] = /^(?:\s*\w+:?\/+)?(.*)@/s.exec(address) ?? [];
  const parameters = [...address.matchAll(/pass(?:word)?=([^&]*)/gi)].map(([, value]) => value as string);
  const typed = login === undefined ? parameters : [login.slice(login.indexOf(":") + 1), ...parameters];
  return [...new Set(typed.flatMap((password) => [password, decoded(password)]))];
}

/**
 * `text` fit to be quoted in an error. Nobody can say where the password is in a mistyped address, so of anything
 * like one only the scheme is kept, and the server if it is plain to see.
 */
export function withoutCredentials(text: string): string {
  if (!/^\W*redis.|^(?!https?:)\w*:?\/\/|:.*@|\/\/.*@|pass(?:word)?=|:\d+[^\d/]/is.test(text)) return text;
  const scheme = /^\w+:?\/+/.exec(text)?.[0] ?? "";
  const server = /^[^=]*(?<!:\d+)(@[\w.-]+(?::\d+)?)(?:\/\d*)?$/.exec(text)?.[1] ?? "";
  return `${scheme}${ELLIPSIS}${server}`;
}

/** Makes a function that puts its mask in the place of each spelling, and of one that was cut short by `clip`. */
export function masking(masks: ReadonlyMap<string, string>): (text: string) => string {
  // Longest first, as one may begin with another.
  const spellings = [...masks.keys()].sort((a, b) => b.length - a.length);
  if (spellings.length === 0) return (text) => text;
  const alternatives = spellings.map((spelling) =>
    spelling.length < UNMISTAKABLE_LENGTH
      ? `(?:(?<![A-Za-z\\d\\\\])|(?<=\\\\[nrt]))${literal(spelling)}(?![A-Za-z\\d])`
      : literal(spelling),
  );
  const pattern = new RegExp(alternatives.join("|"), "g");

  function withoutStump(piece: string): string {
    for (const spelling of spellings) {
      const opening = spelling.slice(0, SHORTEST_STUMP);
      let start = piece.indexOf(opening, piece.length - spelling.length);
      while (start >= 0 && !spelling.startsWith(piece.slice(start)))
        start = piece.indexOf(opening, start + 1);
      if (start >= 0) return piece.slice(0, start) + masks.get(spelling);
    }
    return piece;
  }

  return (text) => {
    const masked = text.replace(pattern, (spelling) => masks.get(spelling) as string);
    if (!masked.includes(ELLIPSIS)) return masked;
    return masked.replace(/([^…]*)(…|$)/g, (all, piece, end) => (end ? withoutStump(piece) + end : all));
  };
}

/** `value` with `change` applied to every string in its lists and plain objects. What does not change is not copied. */
export function mapStrings<T>(value: T, change: (text: string) => string, parents: unknown[] = []): T {
  if (typeof value === "string") return change(value) as T;
  if (typeof value !== "object" || value === null || parents.includes(value)) return value;
  const isList = Array.isArray(value);
  if (!isList && Object.getPrototypeOf(value) !== Object.prototype) return value;
  let copy: T | undefined;
  parents.push(value);
  for (const key of Object.keys(value) as (keyof T)[]) {
    const changed = mapStrings(value[key], change, parents);
    if (Object.is(changed, value[key])) continue;
    copy ??= (isList ? [...value] : { ...value }) as T;
    copy[key] = changed;
  }
  parents.pop();
  return copy ?? value;
}
