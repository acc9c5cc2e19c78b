// Stops a mutant that loops. Stryker's own time-out goes by the clock, so on a busy machine it either kills sound
// mutants or waits long, and it then takes seconds to replace the process. This goes by time on the processor.

/** A test is in a loop once it has taken this much more than so many times its usual time. */
const SPARE_MS = 500;
const FACTOR = 3;
/** How many steps of the source pass between two looks at the time. */
const STRIDE = 20_000;

let mutant;
let steps = 0;
let deadline = Number.POSITIVE_INFINITY;
let looped = false;

export const processorMs = () => process.cpuUsage().user / 1000;

/** Starts the time of a test. */
export function allow(usualMs) {
  deadline = processorMs() + FACTOR * usualMs + SPARE_MS;
  looped = false;
}

export const hasLooped = () => looped;

globalThis.__stryker__ ??= {};

/** What the instrumented source reads and writes. It asks for the active mutant at every step. */
export const stryker = Object.defineProperty(globalThis.__stryker__, "activeMutant", {
  set(id) {
    mutant = id;
  },
  get() {
    looped ||= ++steps % STRIDE === 0 && processorMs() > deadline;
    if (looped) throw new Error("It loops");
    return mutant;
  },
});
