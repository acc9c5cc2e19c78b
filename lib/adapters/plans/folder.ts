import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { parse } from "yaml";
import { FleetgateError, isFleetgateError, messageOf } from "../../core/errors.ts";
import type { SourceFile } from "../../core/plans/draft.ts";
import { isIndexName, isSpecName, isTicketName, numberOf } from "../../core/plans/file-names.ts";
import type { YamlParser } from "../../core/plans/front-matter.ts";
import type { Plan } from "../../core/plans/plan.ts";
import { type Child, readPlan } from "../../core/plans/read.ts";
import type { LabelNames } from "../../core/tickets/labels.ts";
import { listOf } from "../../core/words.ts";
import { readText } from "../host/files.ts";

const TICKET_FOLDER = /^(?:issues|done)$/i;
const NAMING =
  "Name each Ticket NN-slug.md, as in 01-add-login.md, and keep it in the folder or its issues/.";

/** Reads front matter with every value as text, so that `01` keeps its zero. */
export const parseYaml: YamlParser = (yaml) => parse(yaml, { schema: "failsafe", logLevel: "error" });

/** A Markdown file, and the folders between the plan's folder and it. */
interface Found {
  readonly path: string;
  readonly name: string;
  readonly folders: readonly string[];
}

/**
 * Reads the plan in a folder, offline. Its paths start with `dir`, as that was given.
 *
 * @param repo `OWNER/REPO`, if it is known.
 * @param labels What the repository calls its labels.
 * @param cwd Where a relative `dir` starts.
 * @throws {FleetgateError} `invalid-input` if the folder cannot be listed or holds no Ticket file.
 */
export async function readPlanFolder(
  dir: string,
  repo?: string,
  labels?: LabelNames,
  cwd = ".",
): Promise<Plan> {
  const found = markdownIn(cwd, dir, []);
  const bounds = boundsOf(resolve(cwd, dir));
  const specs = found.filter((file) => isSpecName(file.name) && isInPlace(file) && !isDone(file));
  const tickets = found.flatMap((file) => ticketOf(cwd, file, bounds) ?? []);
  if (!found.some((file) => isInPlace(file) && isTicketName(file.name))) {
    const others =
      tickets.length > 0
        ? `; passed over ${listOf(
            tickets.map(({ path }) => path),
            3,
          )}`
        : "";
    throw new FleetgateError("invalid-input", `${dir} holds no Ticket file${others}`, NAMING);
  }
  return readPlan({
    tickets,
    repo,
    labels,
    parseYaml,
    findSpec(children) {
      const path =
        bestSpec(specs.map((file) => file.path)) ??
        specAbove(cwd, dir) ??
        parentOf(cwd, children, dir, bounds);
      return path === undefined ? undefined : load(cwd, path, bounds);
    },
  });
}

const isInPlace = ({ folders }: Pick<Found, "folders">) => folders.every((name) => TICKET_FOLDER.test(name));
const isDone = ({ folders }: Found) => folders.some((name) => /^done$/i.test(name));

/** Looks into other folders too, one level deep, for Tickets that would be passed over. */
function markdownIn(cwd: string, dir: string, folders: readonly string[]): Found[] {
  return namesIn(cwd, dir).flatMap((name) => {
    const path = join(dir, name);
    if (name.startsWith(".")) return [];
    if (/\.(?:md|markdown)$/i.test(name)) return [{ path, name, folders }];
    const located = resolve(cwd, path);
    const descends =
      folders.length < 2 && isInPlace({ folders }) && existsSync(located) && statSync(located).isDirectory();
    return descends ? markdownIn(cwd, path, [...folders, name]) : [];
  });
}

function namesIn(cwd: string, dir: string): string[] {
  try {
    return readdirSync(resolve(cwd, dir)).sort();
  } catch (error) {
    const message = `${dir} cannot be listed: ${messageOf(error)}`;
    throw new FleetgateError(
      "invalid-input",
      message,
      "Give the plan's folder, and check its permissions.",
      {},
      { cause: error },
    );
  }
}

/** A file that only looks like a Ticket is read too, with a fault, so that it is not lost in silence. */
function ticketOf(cwd: string, found: Found, bounds: readonly string[]): SourceFile | undefined {
  const { path, name } = found;
  if (isSpecName(name) || isIndexName(name)) return undefined;
  const file = { ...load(cwd, path, bounds), done: isDone(found) };
  if (isInPlace(found) && isTicketName(name)) return file;
  const signs = [
    numberOf(name.replace(/\.markdown$/i, "")) !== undefined,
    isInPlace(found) && numberOf(name) !== undefined,
    /^\W*(?:blocked[ _-](?:by|on)|depends[ _-]on)\b/im.test(file.text ?? ""),
    /^\W*acceptance criteria\b/im.test(file.text ?? ""),
  ];
  if (signs.filter(Boolean).length < 2 || (!signs[0] && /template/i.test(name))) return undefined;
  const detail = `it looks like a Ticket, but ${isInPlace(found) ? "is not named like one" : "lies in another folder"}`;
  return { ...file, fault: { detail, fix: `${NAMING} If it is none, move it out of the plan.` } };
}

function load(cwd: string, path: string, bounds: readonly string[]): SourceFile {
  const located = resolve(cwd, path);
  if (existsSync(located) && !isFileWithin(located, bounds)) {
    const detail = "it is not a plain file, or links to one outside the project";
    return { path, fault: { detail, fix: "Put the file itself in the plan's folder." } };
  }
  try {
    return { path, text: readText(located) };
  } catch (error) {
    if (!isFleetgateError(error)) throw error;
    return { path, fault: { detail: error.message.replace(located, "it"), fix: error.fix } };
  }
}

/** `dir` and the folders above it, up to the root of its git checkout or two levels, whichever is further. */
function boundsOf(dir: string): string[] {
  const folders: string[] = [];
  for (let at = realpathSync(dir); at !== folders.at(-1); at = dirname(at)) folders.push(at);
  const checkout = folders.findIndex((folder) => existsSync(join(folder, ".git")));
  return folders.slice(0, Math.max(checkout, 2) + 1);
}

// What is read gets published, so a path in a file must not reach just anywhere on the disk.
function isFileWithin(path: string, bounds: readonly string[]): boolean {
  if (!existsSync(path) || !statSync(path).isFile()) return false;
  const inside = relative(bounds.at(-1) ?? "", realpathSync(path));
  return !isAbsolute(inside) && inside.split(sep)[0] !== "..";
}

function bestSpec(paths: readonly string[]): string | undefined {
  return paths.find((path) => /spec\.md$/i.test(path)) ?? paths[0];
}

function specAbove(cwd: string, dir: string): string | undefined {
  const above = join(dir, "..");
  return bestSpec(
    namesIn(cwd, above)
      .filter(isSpecName)
      .map((name) => join(above, name)),
  );
}

/** The file that most Tickets name as their Parent, from their own folder or from one above it. */
function parentOf(
  cwd: string,
  children: readonly Child[],
  dir: string,
  bounds: readonly string[],
): string | undefined {
  const tickets = new Set(
    children
      .map(({ path }) => resolve(cwd, path))
      .filter((path) => existsSync(path))
      .map((path) => realpathSync(path)),
  );
  const votes = new Map<string, number>();
  for (const { path, parents } of children) {
    const parent = parents
      .flatMap((named) => [dirname(path), ...bounds].map((base) => resolve(cwd, join(base, named))))
      .find((candidate) => isFileWithin(candidate, bounds));
    const real = parent && realpathSync(parent);
    if (real && !tickets.has(real)) votes.set(real, (votes.get(real) ?? 0) + 1);
  }
  const [best] = [...votes].sort((a, b) => b[1] - a[1]);
  return best && join(dir, relative(realpathSync(resolve(cwd, dir)), best[0]));
}
