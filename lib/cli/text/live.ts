import { createLogUpdate } from "log-update";
import type { FleetEvent, PaceStatus } from "../../../mod.ts";
import { ticketRef } from "../../core/repos.ts";
import type { JobProgress } from "../../core/run/report.ts";
import { keyOf } from "../../core/run/state.ts";
import { wholeSeconds } from "../../core/time.ts";
import { eventText, jobNotes } from "./events.ts";
import { waitText } from "./pace.ts";
import type { Progress } from "./progress.ts";
import { createNewsFilter } from "./repeats.ts";
import { fit, table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";
import { clockTime, span } from "./time.ts";

const REDRAW_MS = 1000;
const UNDER_WAY = ["working", "verifying", "landing"];

/** For a log: one line for each event that is news, with its time. */
export function createEventLog(err: Terminal, several = false): Progress {
  const isNews = createNewsFilter();
  return {
    hear(event) {
      if (event.type !== "transition" && isNews(event))
        err.print([`${clockTime(Date.now())} ${eventText(event, Date.now(), several)}`]);
    },
    end: () => {},
  };
}

/** For a terminal: a table of Jobs, queue and pace that is redrawn in place, under a line for each thing that ends. */
export function createLiveTable(
  err: Terminal,
  readPace: () => Promise<PaceStatus>,
  several = false,
): Progress {
  const { bold, cyan, dim } = err.colors;
  const screen = createLogUpdate(err.stream);
  const jobs = new Map<string, JobProgress & { since: number }>();
  const queues = new Map<string | undefined, string>();
  let pace = "not read yet";

  function draw(): void {
    const rows = [...jobs.values()].map((job) => [
      ticketRef(job, several),
      cyan(job.state),
      span(wholeSeconds(Date.now() - job.since))
        .replace("0ms", "0s")
        .padStart(7),
      jobNotes(job),
      inert(job.title),
    ]);
    const lines = [
      "",
      bold(jobs.size > 0 ? "Jobs" : "No Job is running"),
      ...table(rows),
      ...(queues.size > 0 ? [...queues.values()] : ["not read yet"]).map(
        (queue) => `${dim("queue")}  ${queue}`,
      ),
      `${dim("pace")}   ${pace}`,
    ];
    screen(lines.map((line) => fit(line, err)).join("\n"));
  }

  const timer = setInterval(() => {
    draw();
    readPace().then(
      ({ lastHour, hourly, nextWrite }) => {
        pace = `${lastHour} of ${hourly} writes this hour; next ${waitText(nextWrite)}`;
      },
      () => {},
    );
  }, REDRAW_MS);

  function hear(event: FleetEvent): void {
    if (event.type === "queue") queues.set(event.repo, eventText(event, Date.now(), several));
    else if (event.type === "job" && UNDER_WAY.includes(event.job.state)) {
      jobs.set(keyOf(event.job), { since: Date.now(), ...jobs.get(keyOf(event.job)), ...event.job });
    } else if (event.type !== "wait" && event.type !== "transition") {
      if (event.type === "job") jobs.delete(keyOf(event.job));
      screen.persist(fit(`${dim(clockTime(Date.now()))} ${eventText(event, Date.now(), several)}`, err));
    }
    draw();
  }

  return {
    hear,
    end() {
      clearInterval(timer);
      screen.clear();
      screen.done();
    },
  };
}
