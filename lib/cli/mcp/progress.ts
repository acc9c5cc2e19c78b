import type { ServerContext } from "@modelcontextprotocol/server";

/** A client starts its time-out afresh at each notification, and some allow a call only 30 s. */
const HEARTBEAT_MS = 5000;

/** Tells a client how one of its calls is getting on. */
export interface CallProgress {
  tell(message: string): void;
  end(): void;
}

/** Sends each message, and the latest again while nothing happens, if the client asked for progress. */
export function createCallProgress({ _meta, notify }: ServerContext["mcpReq"]): CallProgress {
  let progressToken = _meta?.progressToken;
  let progress = 0;
  let latest = "waiting";

  function tell(message = latest): void {
    latest = message;
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    // It fails only once the client has gone.
    notify({ method: "notifications/progress", params }).catch(() => {});
  }

  const heartbeat = setInterval(tell, HEARTBEAT_MS);
  return {
    tell,
    end() {
      clearInterval(heartbeat);
      progressToken = undefined;
    },
  };
}
