import { Refusal } from "../../model/writes/rules.ts";
import { userJson } from "../json.ts";
import type { Routes } from "../route.ts";

/** Routes about accounts. */
export const userRoutes: Routes = {
  "GET /user": (request) => {
    if (request.viewer.type === "Bot") throw new Refusal(403, "Resource not accessible by integration");
    return { status: 200, body: userJson(request, request.viewer.login) };
  },
};
