// The client is CommonJS, and a bundle keeps the names of its exports only for a static import such as this.
export { createClient } from "@redis/client";
