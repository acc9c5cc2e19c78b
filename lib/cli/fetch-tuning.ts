import { subscribe } from "node:diagnostics_channel";
import process from "node:process";
import { once } from "../shell/once.ts";

/** The most that the flag can hold. */
const NEVER = 2 ** 31 - 1;

/**
 * The HTTP parser of Node's `fetch` is WebAssembly, which V8 starts to optimise at the first reply. That takes a third
 * of a short command's processor time, and Node will not exit until it is done. So it is put off.
 */
export function putOffOptimisingFetch(): void {
  // Not before `fetch` has loaded, as a changed flag voids the compiled code that Node brings for its own modules.
  subscribe(
    "undici:request:create",
    once(() => process.getBuiltinModule("node:v8").setFlagsFromString(`--wasm-tiering-budget=${NEVER}`)),
  );
}
