import { Buffer } from "node:buffer";
import type { Clock } from "../../shell/ports/clock.ts";
import type { Entity, Repo, User } from "./records.ts";

/** The user behind the sandbox's own token. */
export const FLEET = "fleet";

/** The writer who does whatever a test names no author for. */
export const MAINTAINER = "maintainer";

/** Everything one sandbox holds. */
export interface World {
  readonly clock: Clock;
  readonly listingLagMs: number;
  readonly refLagMs: number;
  readonly users: Map<string, User>;
  readonly tokens: Map<string, { readonly user: User; expiresAt: number }>;
  /** By their ids. */
  readonly apps: Map<string, { readonly bot: User; readonly publicKey: string }>;
  /** By lower-case `owner/name`. */
  readonly repos: Map<string, Repo>;
  /** Renamed repositories, by each lower-case `owner/name` that they once had. */
  readonly formerNames: Map<string, Repo>;
  readonly nodes: Map<string, Entity>;
  lastId: number;
}

/** Creates a world with nobody in it. */
export function createWorld(clock: Clock, lags: Pick<World, "listingLagMs" | "refLagMs">): World {
  const tables = { users: new Map(), tokens: new Map(), apps: new Map(), repos: new Map(), nodes: new Map() };
  // Ids start past 32 bits, as GitHub's now do, so one mistaken for an issue number fails.
  return { clock, ...lags, ...tables, formerNames: new Map(), lastId: 3_000_000_000 };
}

/** The GraphQL id of an entity. */
export function nodeId({ type, id }: Pick<Entity, "type" | "id">): string {
  // A stranger may later turn out to be a bot, and keeps its id.
  return `${type === "Bot" ? "User" : type}_${id.toString(36)}`;
}

/** Gives a new entity its id and makes it findable by node id. */
export function register<T extends Entity>(
  world: World,
  fields: Omit<T, "id">,
  id: number = ++world.lastId,
): T {
  const entity = { id, ...fields } as T;
  world.nodes.set(nodeId(entity), entity);
  return entity;
}

/** Gives an entity a new id. Its old node id no longer resolves. */
export function reregister(world: World, entity: Entity): void {
  world.nodes.delete(nodeId(entity));
  Object.assign(entity, { id: ++world.lastId });
  world.nodes.set(nodeId(entity), entity);
}

/** The repository with a name, or else the one that last had it. */
export function repoNamed(world: World, nameWithOwner: string): Repo | undefined {
  const key = nameWithOwner.toLowerCase();
  return world.repos.get(key) ?? world.formerNames.get(key);
}

/** What every spelling of one login has in common. */
export function loginKey(login: string): string {
  return login.toLowerCase().replace(/\[bot\]$/, "");
}

/** Finds a user by any spelling of its login, creating a stranger if there is none. */
export function userNamed(world: World, login: string): User {
  const key = loginKey(login);
  let user = world.users.get(key);
  if (!user) {
    const type = key.length < login.length ? "Bot" : "User";
    // Users are counted apart, since their `databaseId` must fit 32 bits.
    user = register<User>(world, { type, login: login.slice(0, key.length) }, world.users.size + 1);
    world.users.set(key, user);
  }
  return user;
}

/** A login as REST and `viewer` spell it. */
export function fullLogin(user: User): string {
  return user.type === "Bot" ? `${user.login}[bot]` : user.login;
}

/** Issues a new token for a user. */
export function issueToken(world: World, user: User, lifeMs: number = Number.POSITIVE_INFINITY): string {
  const token = `sandbox-token-${world.tokens.size + 1}`;
  world.tokens.set(token, { user, expiresAt: world.clock.now() + lifeMs });
  return token;
}

/** The user whose live token is in `authorization`, or why it is refused. */
export function bearerOf(world: World, authorization: string | null): User | string {
  if (!authorization) return "Requires authentication";
  const [, basic] = /^basic +(.*)/i.exec(authorization) ?? [];
  // Git sends the token as a password, with any name.
  const token = basic
    ? Buffer.from(basic, "base64")
        .toString()
        .replace(/^[^:]*:/, "")
    : authorization.replace(/^(?:token|bearer) +/i, "");
  const issued = world.tokens.get(token);
  return issued && world.clock.now() < issued.expiresAt ? issued.user : "Bad credentials";
}
