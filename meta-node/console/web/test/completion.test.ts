import assert from "node:assert/strict";
import { test } from "node:test";
import { suggest } from "../src/logs/completion";
import type { Field } from "../src/openapi";
import { logEvent, paramsIn, visit } from "./browser";

const fields: Field[] = [
  { name: "id", type: "value", counted: false },
  { name: "thread", type: "value", counted: false },
  { name: "level", type: "value", counted: true },
  { name: "stack", type: "words", counted: false },
  { name: "status", type: "number", counted: true },
  { name: "seq", type: "number", counted: false },
];
const seen = ["main", "qtp 1", "qtp 2", "qtp 2"].map((thread) => logEvent(thread, { thread, stack: "at", shop: "a" }));

async function completed(before: string): Promise<string[]> {
  const suggestions = await suggest(before, fields, seen, new AbortController().signal);
  return suggestions.map((suggestion) => suggestion.before);
}

test("a field's name is completed with its operator, and extra fields come last", async () => {
  assert.deepEqual(await completed("a (-s"), ["a (-stack:", "a (-status:", "a (-seq>", "a (-shop:"]);
  assert.deepEqual(await completed("event_"), []);
});

test("values that the store does not count come from the rows, the commonest first", async () => {
  assert.deepEqual(await completed('thread:"QTP '), ['thread:"qtp 2" ', 'thread:"qtp 1" ']);
});

test("nothing is offered inside a phrase, after a space or for words", async () => {
  for (const before of ['"a s', 'thread:"a\\" s', "level ", "stack:a"]) assert.deepEqual(await completed(before), [], before);
});

test("counted values come from the store, within the filters but not the query being typed", async (t) => {
  visit("/?q=old&filter=node:a&since=1h");
  let asked = "";
  t.mock.method(globalThis, "fetch", (address: string) => {
    asked = address;
    const response = Response.json({ total: 3, fields: { level: [{ value: "ERROR", count: 3 }] } });
    return Promise.resolve(Object.defineProperty(response, "url", { value: location.origin + address }));
  });
  assert.deepEqual(await completed("-level:er"), ["-level:ERROR "]);
  assert.deepEqual(paramsIn(asked), { filter: ["node:a"], since: ["1h"], field: ["level"], part: ["er"], limit: ["10"] });
});
