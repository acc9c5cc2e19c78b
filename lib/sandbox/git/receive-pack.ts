import { Buffer } from "node:buffer";
import { BAND, FLUSH, lineOf, NO_OBJECT, type Objects, packet, readPack } from "../../adapters/git/wire.ts";
import type { Repo } from "../model/records.ts";
import { setRef } from "../model/refs.ts";
import type { World } from "../model/world.ts";
import { reachable } from "./reachable.ts";
import { onBand } from "./side-band.ts";

/** GitHub takes no larger file. */
const MAX_BYTES = 100 * 2 ** 20;
const CAPABILITIES = "report-status delete-refs side-band-64k ofs-delta no-thin";

/** What the git program asks for before it pushes. */
export function advertiseRefs(repo: Repo): Uint8Array {
  const refs = [...repo.refs].map(([name, id]) => `${id} ${name}`);
  const [first = `${NO_OBJECT} capabilities^{}`, ...others] = refs;
  const lines = [`${first}\0${CAPABILITIES}`, ...others].map((line) => packet(`${line}\n`));
  return Buffer.concat([packet("# service=git-receive-pack\n"), FLUSH, ...lines, FLUSH]);
}

/** Takes a push. Each ref moves only if its true value is the old id given; `lost` tells that one was not. */
export function receivePack(
  world: World,
  repo: Repo,
  packets: readonly Buffer[],
  pack: Uint8Array,
): { body: Uint8Array; lost: boolean } {
  const commands = packets.map((payload) => lineOf(payload).split("\0"));
  const pushed: Objects = pack.length > 0 ? readPack(pack, MAX_BYTES) : new Map();
  let lost = false;

  function update(from: string, to: string, name: string): string {
    if (!name.startsWith("refs/") || name.startsWith("refs/pull/"))
      return `ng ${name} deny updating a hidden ref`;
    // What GitHub does here is unconfirmed, so the sandbox takes the unkind side.
    if (repo.empty) return `ng ${name} pre-receive hook declined`;
    if (to !== NO_OBJECT && !reachable([to], (id) => pushed.get(id) ?? repo.objects.get(id)))
      return `ng ${name} missing necessary objects`;
    const current = repo.refs.get(name) ?? NO_OBJECT;
    if (current !== from) {
      lost = true;
      return `ng ${name} cannot lock ref '${name}': ${mismatch(name, current, from)}`;
    }
    for (const [id, object] of pushed) repo.objects.set(id, object);
    setRef(world, repo, name, to === NO_OBJECT ? undefined : to);
    return `ok ${name}`;
  }

  const results = commands.map(([command = ""]) =>
    update(...(command.split(" ") as [string, string, string])),
  );
  const asked = commands[0]?.[1]?.split(" ") ?? [];
  const report = asked.includes("report-status")
    ? Buffer.concat([...["unpack ok", ...results].map((line) => packet(`${line}\n`)), FLUSH])
    : Buffer.alloc(0);
  const body = asked.includes("side-band-64k")
    ? Buffer.concat([...onBand(BAND.data, report), FLUSH])
    : report;
  return { body, lost };
}

function mismatch(name: string, current: string, expected: string): string {
  if (expected === NO_OBJECT) return "reference already exists";
  return current === NO_OBJECT
    ? `unable to resolve reference '${name}'`
    : `is at ${current} but expected ${expected}`;
}
