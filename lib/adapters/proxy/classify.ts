import { throttling } from "@octokit/plugin-throttling";
import { type ApiRequest, type ApiWrite, writeOf } from "../../core/pace/requests.ts";

/** What the pace makes of someone else's request, or `undefined` for a read. */
export const classify = (request: ApiRequest): ApiWrite | undefined =>
  writeOf(request, throttling.triggersNotification);
