// Run by tests/editor/test_protocol.py, which plays Isaac to find the facts.
const assert = require("node:assert");
const path = require("node:path");
const { test } = require("node:test");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const facts = JSON.parse(process.env.FACTS);
const launch = { program: facts.program, replay: facts.replay, window: false };
const hurt = { path: facts.path, line: facts.line };
const threadId = 1;

function debugging(name, body) {
  test(name, { timeout: 60000 }, async () => {
    const client = new DebugClient(facts.python, path.join(__dirname, "adapter.py"), "gbcore", undefined, true);
    client.defaultTimeout = 50000;
    await client.start();
    try {
      await body(client);
    } finally {
      await client.stop();
    }
  });
}

const moves = (client, request, reason, location) => Promise.all([request, client.assertStoppedLocation(reason, location)]);

debugging("a breakpoint is hit, and steps go on and back", async (client) => {
  await client.hitBreakpoint(launch, hurt);
  const [, after] = await moves(client, client.nextRequest({ threadId }), "step", { path: hurt.path });
  assert.notStrictEqual(after.body.stackFrames[0].line, hurt.line);
  await moves(client, client.stepBackRequest({ threadId }), "step", hurt);
  await assert.rejects(client.send("noSuchRequest"));
  await Promise.all([client.terminateRequest(), client.waitForEvent("terminated")]);
});

debugging("a data breakpoint and reverse continue find the writer", async (client) => {
  const opened = Promise.all([client.configurationSequence(), client.launch({ ...launch, stopOnEntry: true })]);
  await moves(client, opened, "entry", {});
  const { dataId } = (await client.dataBreakpointInfoRequest({ name: "global_.isaac.hp" })).body;
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId, accessType: "write" }] });
  await moves(client, client.reverseContinueRequest({ threadId }), "data breakpoint", hurt);
  const { result } = (await client.evaluateRequest({ expression: "global_.isaac.hp", context: "hover" })).body;
  assert.strictEqual(parseInt(result), facts.hp);
});
