import { nameOf } from "./file-names.ts";
import type { FileMention, PlanFile } from "./plan.ts";

/** What to put in place of a stretch of a file's text. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly put: string | FileMention;
}

/** A mention of a file. Its text is the file's name, less whatever could make markup or an issue reference. */
export function mentionOf(path: string): FileMention {
  return { path, text: nameOf(path).replace(/[^\p{L}\p{M}\p{N}._-]|(?<=\bGH|_GH)-(?=\d)/giu, " ") };
}

/** `source` after `edits`, without blank lines around it. Of two edits that overlap, the earlier one is made. */
export function bodyOf(source: string, edits: readonly Edit[]): PlanFile["body"] {
  const pieces: (string | FileMention)[] = [];
  let text = "";
  let at = 0;
  for (const { start, end, put } of edits.toSorted((a, b) => a.start - b.start)) {
    if (start < at) continue;
    text += source.slice(at, start);
    at = end;
    if (typeof put === "string") {
      text += put;
    } else {
      // A number that touches a word or another number is no longer the same reference.
      const touches = /[a-z0-9&]/i.test(source.charAt(start - 1)) || (text === "" && pieces.length > 0);
      pieces.push(touches ? `${text} ` : text, put);
      text = /[a-z0-9]/i.test(source.charAt(end)) ? " " : "";
    }
  }
  pieces.push((text + source.slice(at)).trimEnd());
  pieces[0] = String(pieces[0]).replace(/^\s*\n/, "");
  return pieces.filter((piece) => piece !== "");
}
