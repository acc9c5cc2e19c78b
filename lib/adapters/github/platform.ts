import type { Platform } from "../../shell/ports/platform.ts";
import { issueReads } from "./issues.ts";
import { repositoryRead } from "./repository.ts";
import { restCalls } from "./rest.ts";
import type { Transport } from "./transport.ts";

/** GitHub as the {@link Platform}. */
export function createPlatform(transport: Transport): Platform {
  return {
    now: transport.now,
    viewer: transport.viewer,
    repository: repositoryRead(transport),
    ...issueReads(transport),
    ...restCalls(transport),
  };
}
