import type { FleetEvent } from "../../../mod.ts";
import { eventText } from "./events.ts";
import type { Terminal } from "./terminal.ts";

const BAR = 12;
const REDRAW_MS = 250;

/** Tells of events on stderr. */
export interface Progress {
  hear(event: FleetEvent): void;
  end(): void;
}

/** A log gets a line for each event. A terminal shows each wait as a bar that is redrawn, then wiped. */
export function createProgress(err: Terminal, several = false): Progress {
  let timer: ReturnType<typeof setInterval> | undefined;

  function end(): void {
    if (timer === undefined) return;
    clearInterval(timer);
    timer = undefined;
    err.stream.write("\r\u001b[K");
  }

  function hear(event: FleetEvent): void {
    if (event.type === "transition") return;
    end();
    const start = Date.now();
    if (!err.columns || event.type === "retry" || !("until" in event)) {
      err.print([err.colors.dim(eventText(event, start, several))]);
      return;
    }
    const draw = () => {
      const now = Date.now();
      if (now >= event.until) return end();
      const filled = Math.floor((BAR * (now - start)) / (event.until - start));
      const line = `${"█".repeat(filled).padEnd(BAR, "░")} ${eventText(event, now)}`;
      err.stream.write(`\r${err.colors.dim(line.slice(0, (err.columns ?? 0) - 1))}\u001b[K`);
    };
    timer = setInterval(draw, REDRAW_MS);
    draw();
  }

  return { hear, end };
}
