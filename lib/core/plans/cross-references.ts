import { withoutCode } from "../markdown/code.ts";
import type { Document } from "../markdown/document.ts";
import { mentionsIn } from "../markdown/mentions.ts";
import { type Edit, mentionOf } from "./body.ts";
import type { Catalog } from "./catalog.ts";
import { segmentsOf } from "./file-names.ts";
import { linksIn } from "./links.ts";

/** With a space of no width after it, `#` looks the same and links nothing. */
const DEFUSED = "#&#8203;";

/** The edits for every `#01` and every link to a file of the plan, outside code. */
export function crossReferences(doc: Document, catalog: Catalog, spec: string | undefined): Edit[] {
  const text = withoutCode(doc);
  const edits: Edit[] = [];
  for (const { index: start, end, target } of linksIn(text)) {
    if (!/\.md$/i.test(target) || /^[a-z]+:\/\//i.test(target)) continue;
    const [path, other] = spec !== undefined && endsAlike(target, spec) ? [spec] : catalog.byName(target);
    if (path !== undefined && other === undefined) edits.push({ start, end, put: mentionOf(path) });
  }
  for (const { index: start, end, number } of mentionsIn(text)) {
    // Longer ones, such as `#001122`, are colours.
    if (!/^#\d{1,3}$/.test(text.slice(start, end))) continue;
    const [path, other] = catalog.byNumber(number);
    if (path !== undefined && other === undefined) edits.push({ start, end, put: mentionOf(path) });
    else if (path !== undefined || text[start + 1] === "0")
      edits.push({ start, end: start + 1, put: DEFUSED });
  }
  return edits;
}

/** Every plan has a `spec.md`, so here the folder must agree too, where both paths give one. */
function endsAlike(a: string, b: string): boolean {
  const [left = [], right = []] = [a, b].map((path) => segmentsOf(path.toLowerCase()).slice(-2).reverse());
  return left.every((segment, index) => segment === (right[index] ?? segment));
}
