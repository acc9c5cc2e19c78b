import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** Serves a model on loopback that has `agent` run `commands` in turn. `heard` holds each request's body. */
export async function serveModel(t, agent, commands) {
  const heard = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.method !== "POST" || request.url.split("?")[0] !== agent.path)
      return response.writeHead(404).end();
    heard.push(body);
    const done = agent.results(JSON.parse(body)).length;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of agent.reply(commands[done], `step_${done}`))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.teardown(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, heard };
}
