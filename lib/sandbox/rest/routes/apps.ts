import { isCollaborator } from "../../model/access.ts";
import { issueToken } from "../../model/world.ts";
import { notFound, type Routes, repoOf } from "../route.ts";

const TOKEN_LIFE_MS = 3_600_000;

/** The paths that take an App's JWT, and no token. */
export const APP_PATH = /^(?:\/api\/v3)?\/(?:app\/|repos\/[^/]+\/[^/]+\/installation$)/;

/** Routes for an App itself. It has one installation, whose id is its bot's. */
export const appRoutes: Routes = {
  "GET /repos/{owner}/{repo}/installation": (request) => {
    const { viewer } = request;
    if (!isCollaborator(viewer, repoOf(request))) notFound();
    return { status: 200, body: { id: viewer.id, app_id: viewer.id, app_slug: viewer.login } };
  },
  "POST /app/installations/{installation_id}/access_tokens": ({ world, viewer, params }) => {
    if (params.installation_id !== String(viewer.id)) notFound();
    const token = issueToken(world, viewer, TOKEN_LIFE_MS);
    const expiry = new Date(world.clock.now() + TOKEN_LIFE_MS).toISOString();
    return { status: 201, body: { token, expires_at: expiry, repository_selection: "selected" } };
  },
};
