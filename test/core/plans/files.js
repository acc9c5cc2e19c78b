import { parse } from "yaml";
import { readPlan } from "../../../lib/core/plans/read.ts";

export const BOX = "## Criteria\n\n- [ ] it works\n";
export const EARLIER = { "01-cart.md": BOX, "02-tax-rules.md": BOX, "03-pay.md": BOX, "12-ship.md": BOX };

export const parseYaml = (yaml) => parse(yaml, { schema: "failsafe" });

/** The plan of `files`, which are texts by path. */
export const planOf = (files, more) =>
  readPlan({ tickets: Object.entries(files).map(([path, text]) => ({ path, text })), parseYaml, ...more });

/** The Ticket that `text` makes, after the {@link EARLIER} ones. */
export const ticketOf = (text, more) => planOf({ ...EARLIER, "99-last.md": text }, more).tickets.at(-1);

/** A body, with each mention as `<path>`. */
export const shown = (body) =>
  body.map((piece) => (typeof piece === "string" ? piece : `<${piece.path}>`)).join("");
