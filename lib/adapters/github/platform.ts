import { canonicalLogin } from "../../core/names.ts";
import { once } from "../../shell/once.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { issueReads } from "./issues.ts";
import type { Transport } from "./transport.ts";

/** GitHub as the {@link Platform}. */
export function createPlatform(transport: Transport): Platform {
  return {
    now: transport.now,
    // REST's `GET /user` is closed to Apps.
    viewer: once(async () => {
      const { viewer } = await transport.query<{ viewer: { login: string } }>({
        query: "query Viewer { viewer { login } }",
      });
      return canonicalLogin(viewer.login);
    }),
    ...issueReads(transport),
  };
}
