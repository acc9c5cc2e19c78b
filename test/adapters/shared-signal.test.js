import t from "tap";
import { Request } from "undici";
import { withTimeout } from "../../lib/adapters/github/http.ts";
import { systemClock } from "../../lib/adapters/system-clock.ts";
import { createManualClock } from "../../lib/sandbox/mod.ts";

const manual = createManualClock();
const USES = {
  "the system's clock": (signal) => systemClock.sleep(1, signal),
  "a manual clock": (signal) => manual.run(manual.sleep(1, signal)),
  "a request": (signal) => withTimeout(signal, async () => {}),
};

// A fetch asks for its signal's limit of listeners, and Node 20 throws if that is 0.
for (const [name, use] of Object.entries(USES)) {
  t.test(`a signal that ${name} has used can still be given to fetch`, async (t) => {
    const { signal } = new AbortController();
    await use(signal);
    t.doesNotThrow(() => new Request("http://127.0.0.1/", { signal }));
  });
}
