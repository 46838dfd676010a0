// A loopback server that stands in for an OpenAI-compatible model, and checks each request as a real one would.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** What a chat endpoint would refuse in a request's body. */
function faultIn({ model, messages, stream }) {
  if (!model || typeof model !== 'string') return 'no model';
  if (stream) return 'asks for a stream';
  if (!(messages?.length > 0)) return 'no messages';
  let open = [];
  for (const { role, content, tool_calls: calls = [], tool_call_id: id } of messages) {
    if (!['system', 'user', 'assistant', 'tool'].includes(role)) return `unknown role ${role}`;
    if (content === null && calls.length === 0) return 'empty message';
    if (role === 'tool' && !open.includes(id)) return 'a result without its call';
    if (role !== 'tool' && open.length > 0) return 'a call without its result';
    open = role === 'tool' ? open.filter((other) => other !== id) : calls.map((call) => call.id);
  }
  return open.length > 0 ? 'a call without its result' : undefined;
}

/**
 * `answer(body, response)` returns the reply's text or `{ text, calls, model }`. If it returns
 * nothing, the response is its own to write or to leave hanging.
 */
export async function startModel(answer, { key } = {}) {
  const model = { requests: [], answer };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    model.requests.push({ body, headers: request.headers });
    const send = (status, value) => response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    const { authorization } = request.headers;
    if (request.url !== '/v1/chat/completions') return send(404, { error: { message: 'No such path' } });
    if (authorization !== (key && `Bearer ${key}`))
      return send(401, { error: { message: `Incorrect key ${authorization?.slice(7)}` } });
    if (faultIn(body)) return send(400, { error: { message: faultIn(body) } });
    const said = await model.answer(body, response);
    if (said === undefined) return;
    const { text = null, calls = [], model: name = body.model } = typeof said === 'string' ? { text: said } : said;
    const message = {
      role: 'assistant',
      content: text,
      tool_calls: calls.map((call, id) => ({ id: `new${id}`, type: 'function', function: call })),
    };
    send(200, {
      model: name,
      choices: [{ message, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: 42, completion_tokens: 7 },
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  function stop() {
    server.closeAllConnections();
    server.close();
  }
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}/v1`, stop });
}

/** A model client for tests of the pure code, with the same checks and the same kind of `answer`. */
export function scriptedClient(answer) {
  const client = async (request) => {
    client.requests.push(request);
    if (faultIn(request)) throw new Error(faultIn(request));
    const said = answer(request);
    if (said.failure) return said;
    return { reply: { text: '', calls: [], start: 1e12, end: 1e12 + 5, ...(typeof said === 'string' ? { text: said } : said) } };
  };
  return Object.assign(client, { requests: [] });
}
