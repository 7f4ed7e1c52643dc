import { get } from "../api";
import { tally } from "../lists";
import type { Field, LogEvent, Value } from "../openapi";
import { currentScope, paramsOf, quoted } from "./view";

export interface Suggestion {
  label: string;
  note: string;
  /** The query up to the caret, once this is taken. */
  before: string;
}

const maxSuggestions = 10;
const lastTerm = /(?<=^|[\s(])(-?)([\w.]+)(?::(?:"([^"]*)|([^\s"()]*)))?$/;

/** What could finish the term that ends `before`. Fields and values that the store does not count come from `seen`. */
export async function suggest(before: string, fields: Field[], seen: LogEvent[], signal: AbortSignal): Promise<Suggestion[]> {
  const match = lastTerm.exec(before.slice(-300));
  if (!match) return [];
  const [term, minus = "", name = "", inQuotes, bare] = match;
  const earlier = before.slice(0, -term.length);
  const isInPhrase = earlier.replace(/\\./g, "").split('"').length % 2 === 0;
  if (isInPhrase) return [];
  const prefix = earlier + minus;
  const typed = inQuotes ?? bare;
  if (typed === undefined) return suggestFields(prefix, name, fields, seen);
  const field = fields.find((known) => known.name === name);
  if (field?.type === "words") return [];
  const values = field?.counted ? await storedValues(name, typed, signal) : seenValues(name, typed, seen);
  return values.map(({ value, count }) => ({
    label: value,
    note: count.toLocaleString("en"),
    before: `${prefix}${name}:${quoted(value)} `,
  }));
}

function suggestFields(prefix: string, typed: string, fields: Field[], seen: LogEvent[]): Suggestion[] {
  const isExtra = (key: string): boolean => key !== "event_timestamp" && !fields.some(({ name }) => name === key);
  const extras = [...new Set(seen.flatMap(Object.keys))].filter(isExtra).map((name) => ({ name, type: "extra" }));
  const matching = [...fields, ...extras].filter(({ name }) => name.startsWith(typed));
  return matching.slice(0, maxSuggestions).map(({ name, type }) => {
    const operator = type === "number" && name !== "status" ? ">" : ":";
    return { label: name, note: type, before: prefix + name + operator };
  });
}

async function storedValues(field: string, typed: string, signal: AbortSignal): Promise<Value[]> {
  // The next key aborts this, so a fast typist costs the store nothing.
  await new Promise((resolve) => setTimeout(resolve, 120));
  const params = { ...paramsOf({ ...currentScope(), q: "" }), field, part: typed, limit: String(maxSuggestions) };
  const { fields } = await get("logs/values", params, signal);
  return fields[field] ?? [];
}

function seenValues(field: string, typed: string, seen: LogEvent[]): Value[] {
  const values = seen.map((event) => event[field]).filter((value) => typeof value === "string");
  const counts = tally(values.filter((value) => value.toLowerCase().includes(typed.toLowerCase())));
  return counts
    .sort(([, a], [, b]) => b - a)
    .slice(0, maxSuggestions)
    .map(([value, count]) => ({ value, count }));
}
