import { checkTicket } from "../../dist/mod.js";
import { awkwardBodies } from "../core/markdown/awkward-bodies.js";
import { printTable, round, ticketBody, timed } from "./measure.js";

const rows = [];
for (const [name, body] of Object.entries(awkwardBodies)) {
  rows.push({
    name,
    characters: body.length,
    ms: round(await timed(() => checkTicket(body, "acme/shop")), 0),
  });
}
const body = ticketBody(1);
const ordinary = {
  name: "an ordinary Ticket",
  characters: body.length,
  ms: round(await timed(() => checkTicket(body), 500)),
};
console.log(`The slowest of ${rows.length} awkward bodies:`);
printTable([...rows.sort((a, b) => b.ms - a.ms).slice(0, 5), ordinary]);
