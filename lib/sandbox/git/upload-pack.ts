import { Buffer } from "node:buffer";
import {
  BAND,
  commitWith,
  FLUSH,
  type GitObject,
  idOf,
  lineOf,
  packet,
  writePack,
} from "../../adapters/git/wire.ts";
import type { Repo } from "../model/records.ts";
import { matchRefs } from "../model/refs.ts";
import type { World } from "../model/world.ts";
import { reachable } from "./reachable.ts";
import { onBand } from "./side-band.ts";

/** What `git-upload-pack` says that it can do. */
export const CAPABILITIES: Uint8Array = Buffer.concat([
  ...["version 2\n", "ls-refs\n", "fetch\n"].map(packet),
  FLUSH,
]);

// The sandbox keeps no code, so HEAD is one commit without files.
const NO_FILES: GitObject = { type: "tree", data: new Uint8Array() };
const HEAD = commitWith(NO_FILES, "maintainer <maintainer@example.com>", 0, "Start\n");
const HEAD_ID = idOf(HEAD);
const HEAD_OBJECTS = new Map([HEAD, NO_FILES].map((object) => [idOf(object), object]));

/** Answers `ls-refs`, which lags, or `fetch`, which serves any commit that was ever pushed. */
export function uploadPack(world: World, repo: Repo, packets: readonly Buffer[]): Uint8Array {
  const lines = packets.map(lineOf);
  const valuesOf = (key: string) =>
    lines.flatMap((line) => (line.startsWith(key) ? line.slice(key.length) : []));

  if (lines.includes("command=ls-refs")) {
    const prefixes = valuesOf("ref-prefix ");
    const refs = [
      ...(repo.empty ? [] : [{ name: "HEAD", sha: HEAD_ID }]),
      ...matchRefs(world, repo, ""),
    ].filter(({ name }) => prefixes.length === 0 || prefixes.some((prefix) => name.startsWith(prefix)));
    return Buffer.concat([...refs.map(({ name, sha }) => packet(`${sha} ${name}\n`)), FLUSH]);
  }
  if (!lines.includes("command=fetch")) throw new Error("invalid command");
  if (!lines.includes("done")) return Buffer.concat([packet("acknowledgments\n"), packet("NAK\n"), FLUSH]);
  const wanted = valuesOf("want ");
  const objects = reachable(wanted, (id) => repo.objects.get(id) ?? HEAD_OBJECTS.get(id));
  if (!objects) return packet(`ERR upload-pack: not our ref ${wanted.join(" ")}`);
  return Buffer.concat([packet("packfile\n"), ...onBand(BAND.data, writePack(objects)), FLUSH]);
}
