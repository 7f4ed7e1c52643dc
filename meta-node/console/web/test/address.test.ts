import assert from "node:assert/strict";
import { test } from "node:test";
import { changed, here, linkTo } from "../src/address";
import { visit } from "./browser";

test("changes replace, add and remove parameters, in a copy", () => {
  const params = new URLSearchParams("a=1&b=2&b=3&c=4&d=5");
  assert.equal(changed(params, { a: undefined, b: ["x", "y"], c: [], e: "" }).toString(), "d=5&b=x&b=y&e=");
  assert.equal(params.size, 5);
});

test("a link keeps the time zone and nothing else of the current address", () => {
  visit("/queries?q=old&tz=Asia/Tokyo");
  assert.equal(linkTo("/diagnose?cluster=a&tz=UTC", { since: "1h" }), "/diagnose?cluster=a&tz=Asia%2FTokyo&since=1h");
  visit("/");
  assert.equal(linkTo("/", new URLSearchParams("q=a%26b")), "/?q=a%26b");
});

test("the current address has no question mark without parameters", () => {
  visit("/queries?sort=count");
  assert.equal(here({ sort: undefined }), "/queries");
  assert.equal(here({ limit: "200" }), "/queries?sort=count&limit=200");
});
