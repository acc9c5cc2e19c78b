import type { Visit } from "../access.ts";
import type { Repo } from "../records.ts";
import { setRef } from "../refs.ts";
import { Refusal, requireContents, requirePush } from "./rules.ts";

/** Moves or deletes a ref whatever it points at, as REST does to a hidden ref even without `force`. */
export function overwriteRef(visit: Visit, repo: Repo, name: string, sha: string | undefined): void {
  requirePush(visit, repo);
  requireContents(repo);
  if (!repo.refs.has(name)) throw new Refusal(422, "Reference does not exist");
  if (sha !== undefined && !repo.objects.has(sha)) throw new Refusal(422, "Object does not exist");
  setRef(visit.world, repo, name, sha);
}
