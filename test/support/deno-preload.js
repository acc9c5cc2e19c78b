// tap knows a stack frame by its class's name, and Deno's frames are plain objects.
import { CallSiteLike } from "@tapjs/stack";

class CallSite {}
const prepare = CallSiteLike.prepareStackTrace;
CallSiteLike.prepareStackTrace = (error, frames) =>
  prepare(
    error,
    frames.map((frame) => Object.assign(frame, { constructor: CallSite })),
  );
