import t from "tap";
import { byOperation, createBusyWorld, kindOf } from "../../support/busy-fleet.js";

t.test("the requests of one merged Ticket, with those of its Run's start and end", async (t) => {
  const { github, addTickets, drain, host, run } = createBusyWorld();
  addTickets(1);
  t.equal((await run(drain(host()))).tickets[0].outcome, "merged");
  t.same(byOperation(github.requests.filter((request) => kindOf(request) !== "free")), {
    "push git": 6,
    "read Candidates": 4,
    "read GET /issues": 4,
    "read GET /issues/N": 1,
    "read Issues": 1,
    "read Mergeability": 7,
    "read Numbers": 5,
    "read Queue": 2,
    "read Repository": 3,
    "read Revisions": 1,
    "write ChangeIssue": 2,
    "write POST /pulls": 1,
    "write PUT /pulls/N/merge": 1,
  });
});
