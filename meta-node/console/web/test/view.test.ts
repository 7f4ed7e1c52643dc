import assert from "node:assert/strict";
import { test } from "node:test";
import { wordsOf } from "../src/logs/highlight";
import { aroundLink, currentScope, filtersWith, rescoped, termFor, traceLinkOf } from "../src/logs/view";
import { logEvent, paramsIn, visit } from "./browser";

test("the scope is the last 15 minutes unless the address has a range", () => {
  visit("/?q=slow&filter=a:1&filter=b:2");
  assert.deepEqual(currentScope(), { q: "slow", filter: ["a:1", "b:2"], since: "15m", until: "" });
  visit("/?since=");
  assert.equal(currentScope().since, "");
});

test("another scope closes the open rows and keeps the columns", () => {
  visit("/?q=slow&open=1&around=1&at=x&column=rid");
  assert.deepEqual(paramsIn(rescoped({ q: "", since: "1h" })), { column: ["rid"], since: ["1h"] });
});

test("a filter replaces itself and its opposite", () => {
  visit("/?filter=-level:INFO&filter=node:a&filter=kind:query");
  assert.deepEqual(filtersWith("level:INFO", "node:a"), ["kind:query", "level:INFO", "node:a"]);
});

test("a value is quoted unless it is plain", () => {
  const values = ["solr1:8983_solr", "/select", "a b", "a*", "-a", "", 'say "\\"', 5, false];
  const written = ["solr1:8983_solr", "/select", '"a b"', '"a*"', '"-a"', '""', String.raw`"say \"\\\""`, "5", "false"];
  assert.deepEqual(
    values.map((value) => termFor("f", value)),
    written.map((value) => `f:${value}`),
  );
});

test("links from an event keep close to its time", () => {
  const event = logEvent("e", { rid: "n-1", trace_id: "t" });
  visit("/trace");
  assert.deepEqual(paramsIn(aroundLink(event)).since, ["2026-01-31T08:59:00.000Z"]);
  assert.deepEqual(paramsIn(traceLinkOf(event) ?? ""), {
    id: ["n-1"],
    since: ["2026-01-31T08:50:00.000Z"],
    until: ["2026-01-31T09:10:00.000Z"],
  });
  assert.equal(traceLinkOf(logEvent("e")), undefined);
  visit("/?q=slow");
  assert.deepEqual(paramsIn(aroundLink(event)), { q: ["slow"], around: ["e"], at: [event.event_timestamp] });
});

test("only the words that a query looks for in messages are highlighted", () => {
  const text = "Undefined field in fields, or ERROR at leader: timeout";
  const marked = (q: string): string[] => [...(text.match(wordsOf(q) ?? /$^/) ?? [])];
  assert.deepEqual(marked('"undefined field" OR level:ERROR -timeout stack:leader'), ["Undefined", "field", "leader"]);
  assert.deepEqual(marked("field*"), ["field", "field"]);
  assert.equal(wordsOf("qtime>=500"), undefined);
});
