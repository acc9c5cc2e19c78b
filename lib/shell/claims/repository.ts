import { renamed, sameName } from "../../core/names.ts";
import { missingLabels } from "../../core/tickets/labels.ts";
import type { Context } from "../context.ts";

/** Throws unless the repository has the labels that Claims move between, under the name that it was given. */
export async function checkRepository(context: Context): Promise<void> {
  const {
    platform,
    config: { labels },
    repo,
  } = context;
  const { name, labels: present } = await platform.repository(context, repo());
  if (!sameName(name, repo())) throw renamed(repo(), name);
  const missing = [labels["ready-for-agent"], labels["in-progress"], labels["ready-for-human"]].filter(
    (label) => !present.has(label.toLowerCase()),
  );
  if (missing.length > 0) throw missingLabels(repo(), missing);
}
