import { connect } from "../adapters/connect.ts";
import type { FleetOptions } from "../adapters/setup.ts";

/** What the config calls the label that makes an issue a Candidate. */
export const readyLabelOf = (options: FleetOptions): string =>
  connect(options).config.labels["ready-for-agent"];
