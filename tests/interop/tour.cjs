// The TypeScript SDK's client uses each feature of server-everything, and prints what came back.
// Its argument is a config entry: {command, args} or {url}.
const installed = require("node:module").createRequire(`${process.env.MODULES}/`);
const { Client } = installed("@modelcontextprotocol/sdk/client/index.js");
const { SSEClientTransport } = installed("@modelcontextprotocol/sdk/client/sse.js");
const { StdioClientTransport } = installed("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = installed("@modelcontextprotocol/sdk/client/streamableHttp.js");
const types = installed("@modelcontextprotocol/sdk/types.js");

const RESOURCE = "demo://resource/dynamic/text/1";
const LONG = "trigger-long-running-operation";

const capabilities = { roots: { listChanged: true }, sampling: {}, elicitation: { form: {}, url: {} } };
const client = new Client({ name: "tour", version: "1" }, { capabilities });
const call = (name, args, options) => client.callTool({ name, arguments: args }, undefined, options);
const failure = (promise) => promise.catch((error) => error.message);

function transport(entry) {
  if (entry.command) return new StdioClientTransport({ ...entry, env: process.env });
  const Transport = entry.url.endsWith("/sse") ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Transport(new URL(entry.url));
}

function answerTheServer() {
  client.setRequestHandler(types.ListRootsRequestSchema, () => ({ roots: [{ uri: "file:///work" }] }));
  client.setRequestHandler(types.CreateMessageRequestSchema, ({ params }) => {
    const text = params.messages[0].content.text.toUpperCase();
    return { role: "assistant", model: "none", content: { type: "text", text } };
  });
  client.setRequestHandler(types.ElicitRequestSchema, () => {
    return { action: "accept", content: { name: "Ada", interpretation: "snake" } };
  });
}

async function progress() {
  // The SDK drops a step that it reads together with the answer, so only the first is certain.
  const steps = [];
  const result = await call(LONG, { duration: 2, steps: 4 }, { onprogress: (step) => steps.push(step) });
  return [steps[0], result];
}

function cancellation() {
  const controller = new AbortController();
  const options = { signal: controller.signal, onprogress: () => controller.abort("enough") };
  return failure(call(LONG, { duration: 60, steps: 600 }, options));
}

async function subscription() {
  const { promise, resolve } = Promise.withResolvers();
  client.setNotificationHandler(types.ResourceUpdatedNotificationSchema, resolve);
  await client.subscribeResource({ uri: RESOURCE });
  await call("toggle-subscriber-updates", {});
  const update = await promise;
  await call("toggle-subscriber-updates", {});
  return update;
}

async function task() {
  const params = { name: "simulate-research-query", arguments: { topic: "python", ambiguous: true } };
  const kinds = new Set();
  for await (const step of client.experimental.tasks.callToolStream(params, undefined, { task: {} })) {
    kinds.add(step.type);
    if (step.type === "error") throw step.error;
    if (step.type === "result") return [[...kinds], step.result.content];
  }
}

async function largeResult() {
  const message = "x".repeat(90_000); // the server takes no request of more than 100 kB over HTTP
  return (await call("echo", { message })).content[0].text.length;
}

async function main() {
  answerTheServer();
  await client.connect(transport(JSON.parse(process.argv[2])));
  await client.ping();
  const seen = { instructions: client.getInstructions(), tools: await client.listTools() };
  const features = {
    prompts: client.listPrompts(),
    prompt: client.getPrompt({ name: "args-prompt", arguments: { city: "Zürich" } }),
    completion: client.complete({
      ref: { type: "ref/prompt", name: "completable-prompt" },
      argument: { name: "department", value: "E" },
    }),
    templates: client.listResourceTemplates(),
    resources: client.listResources(),
    structured: call("get-structured-content", { location: "Chicago" }),
    image: call("get-tiny-image", {}),
    badArguments: failure(call("get-sum", { a: "one" })),
    concurrent: Promise.all(Array.from({ length: 20 }, (_, n) => call("get-sum", { a: n, b: n }))),
    sampling: call("trigger-sampling-request", { prompt: "a verse" }),
    elicitation: call("trigger-elicitation-request", {}),
    unknownMethod: failure(client.request({ method: "example/unknown" }, types.ResultSchema)),
    largeResult: largeResult(),
    progress: progress(),
    cancellation: cancellation(),
    subscription: subscription(),
    task: task(),
  };
  for (const [name, outcome] of Object.entries(features)) seen[name] = await outcome;
  seen.roots = await call("get-roots-list", {});
  await client.close();
  console.log(JSON.stringify(seen));
}

main();
