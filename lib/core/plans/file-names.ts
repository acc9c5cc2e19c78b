const TICKET = /^\d{2,3}(?:-.+)?\.md$/i;
// Only after a zero: `01-index.md` may well add an index.
const INDEX = /^(?:0+[-_. ]+)?(?:index|readme|toc|overview|template)\.md$/i;
const SPEC = /^(?:0+-)?(?:spec|prd)\.md$/i;
// A date is no Ticket's number.
const NUMBERED =
  /^(?:(?:issue|ticket|task|slice)[-_ ]?)?(?!\d{4}-\d\d-)(\d{1,4})[a-z]?(?:\.\d+)?(?:[-_. ]+|$)/i;

/** The folders and the file name in a path of any system, less `.` and `..`. */
export function segmentsOf(path: string): string[] {
  return path.split(/[\\/]/).filter((segment) => !/^\.{0,2}$/.test(segment));
}

/** The last part of a path. */
export function nameOf(path: string): string {
  return segmentsOf(path).at(-1) ?? "";
}

/** A file's name without `.md`. */
export function stemOf(path: string): string {
  return nameOf(path).replace(/\.md$/i, "");
}

/** A file's name without its number and `.md`. */
export function slugOf(path: string): string {
  return stemOf(path).replace(NUMBERED, "");
}

/** The number that a file's name starts with, in a Ticket's form or one close to it. */
export function numberOf(path: string): number | undefined {
  const digits = NUMBERED.exec(stemOf(path))?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Whether a file is named `spec.md` or `prd.md`, perhaps after `00-`. */
export function isSpecName(path: string): boolean {
  return SPEC.test(nameOf(path));
}

/** Whether a file is about the plan and no part of it, as `README.md` and `00-INDEX.md` are. */
export function isIndexName(path: string): boolean {
  return INDEX.test(nameOf(path));
}

/** Whether a file is named `NN-slug.md` or `NNN-slug.md`, with or without the slug. */
export function isTicketName(path: string): boolean {
  return TICKET.test(nameOf(path)) && !isSpecName(path) && !isIndexName(path);
}
