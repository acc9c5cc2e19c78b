import { Refusal } from "../../model/writes/rules.ts";
import { userJson } from "../json.ts";
import type { Routes } from "../route.ts";

/** Routes about accounts. */
export const userRoutes: Routes = {
  // gh asks for the root to learn whether its token is good.
  "GET /": ({ api }) => ({ status: 200, body: { current_user_url: `${api}/user` } }),

  "GET /user": (request) => {
    if (request.viewer.type === "Bot") throw new Refusal(403, "Resource not accessible by integration");
    return { status: 200, body: userJson(request, request.viewer.login) };
  },
};
