import { Buffer } from "node:buffer";
import { generateKeyPairSync, verify } from "node:crypto";
import type { User } from "./records.ts";
import { userNamed, type World } from "./world.ts";

/** How long GitHub lets an App's signature last. */
const LONGEST_JWT_SECONDS = 600;

/** What an App signs in with. */
export interface AppAccount {
  /** Ends in `[bot]`. The App is installed wherever `collaborators` names this login. */
  readonly login: string;
  readonly id: string;
  /** A PKCS#1 PEM, as GitHub hands out. */
  readonly privateKey: string;
}

/** Registers an App, with a new key. */
export function addApp(world: World, slug: string): AppAccount {
  const login = `${slug}[bot]`;
  const bot = userNamed(world, login);
  bot.type = "Bot";
  const { publicKey, privateKey } = generateKeyPairSync("rsa", {
    modulusLength: 2048,
    publicKeyEncoding: { type: "spki", format: "pem" },
    privateKeyEncoding: { type: "pkcs1", format: "pem" },
  });
  const id = String(bot.id);
  world.apps.set(id, { bot, publicKey });
  return { login, id, privateKey };
}

/** The bot of the App that signed the JWT in `authorization`, or why it is refused. */
export function signerOf(world: World, authorization: string | null): User | string {
  const undecodable = "A JSON web token could not be decoded";
  const [, signed = "", payload = "", signature = ""] =
    /^bearer +([\w-]+\.([\w-]+))\.([\w-]+)$/i.exec(authorization ?? "") ?? [];
  let claims: { iss: unknown; iat: number; exp: number };
  try {
    claims = { ...JSON.parse(Buffer.from(payload, "base64url").toString()) };
  } catch {
    return undecodable;
  }
  const app = world.apps.get(String(claims.iss));
  if (!app || !verify("sha256", Buffer.from(signed), app.publicKey, Buffer.from(signature, "base64url")))
    return undecodable;
  const now = world.clock.now() / 1000;
  if (!(claims.iat <= now)) return "'Issued at' claim ('iat') must not be in the future";
  if (!(claims.exp > now)) return "'Expiration time' claim ('exp') must be in the future";
  if (claims.exp > now + LONGEST_JWT_SECONDS)
    return "'Expiration time' claim ('exp') is too far in the future";
  return app.bot;
}
