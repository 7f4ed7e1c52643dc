import assert from "node:assert/strict";
import { test } from "node:test";
import { apiAddress, get } from "../src/api";
import "./browser";

test("a parameter in braces goes into the path, and the caller's parameters stay as they are", () => {
  const params = new URLSearchParams("uid=helio-jvm&from=now-1h");
  assert.equal(apiAddress("dashboards/{uid}/data", params), "/api/v1/dashboards/helio-jvm/data?from=now-1h");
  assert.ok(params.has("uid"));
  assert.equal(apiAddress("logs/values", { field: ["level", "node"], q: undefined }), "/api/v1/logs/values?field=level&field=node");
});

test("a failure says what is down, and whether to try again", async (t) => {
  const cases: [Response | undefined, object][] = [
    [Response.json({ error: "no store", down: "store" }, { status: 503 }), { message: "No store", down: "store", retryable: true }],
    [Response.json({ error: "bad query", column: 3 }, { status: 400 }), { column: 3, retryable: false }],
    [new Response("Bad gateway", { status: 502 }), { down: "console", retryable: true }],
    [new Response("Log in", { status: 401 }), { message: /status 401/, retryable: false }],
    [undefined, { down: "console", retryable: true }],
  ];
  for (const [response, failure] of cases) {
    t.mock.method(globalThis, "fetch", () => (response ? Promise.resolve(response) : Promise.reject(new TypeError("no network"))));
    await assert.rejects(get("logs/search", {}), failure);
  }
});
