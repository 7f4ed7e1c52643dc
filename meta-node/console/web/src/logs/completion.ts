import { get, type LogEvent } from "../api";
import { currentScope, paramsOf, quoted } from "./view";

export interface Field {
  name: string;
  type: "value" | "words" | "number" | "flag";
  /** Whether the store can count its values. */
  counted: boolean;
}

export interface TopValues {
  total: number;
  fields: Record<string, { value: string; count: number }[]>;
  incomplete?: string[];
}

export interface Suggestion {
  label: string;
  note: string;
  /** The query up to the caret, once this is taken. */
  before: string;
}

const most = 10;

/** What could finish the term that ends `before`. Fields and values that the store does not count come from `seen`. */
export async function suggest(before: string, fields: Field[], seen: LogEvent[], signal: AbortSignal): Promise<Suggestion[]> {
  const match = /(?<=^|[\s(])(-?)([\w.]+)(?::(?:"([^"]*)|([^\s"()]*)))?$/.exec(before.slice(-300));
  if (!match) return [];
  const [term, minus = "", name = "", inQuotes, bare] = match;
  const earlier = before.slice(0, -term.length);
  if (earlier.replace(/\\./g, "").split('"').length % 2 === 0) return [];
  const part = inQuotes ?? bare;
  if (part === undefined) {
    const extras = new Set(seen.flatMap(Object.keys).filter((key) => key !== "event_timestamp" && !fields.some((field) => field.name === key)));
    return [...fields, ...[...extras].map((key) => ({ name: key, type: "extra" }))]
      .filter((field) => field.name.startsWith(name))
      .slice(0, most)
      .map((field) => ({ label: field.name, note: field.type, before: `${earlier}${minus}${field.name}${field.type === "number" && field.name !== "status" ? ">" : ":"}` }));
  }
  const field = fields.find((known) => known.name === name);
  if (field?.type === "words") return [];
  const values = field?.counted ? await storedValues(name, part, signal) : seenValues(name, part, seen);
  return values.map(({ value, count }) => ({ label: value, note: count.toLocaleString("en"), before: `${earlier}${minus}${name}:${quoted(value)} ` }));
}

async function storedValues(field: string, part: string, signal: AbortSignal): Promise<{ value: string; count: number }[]> {
  // The next key aborts this, so a fast typist costs the store nothing.
  await new Promise((resolve) => setTimeout(resolve, 120));
  const { fields } = await get<TopValues>("logs/values", { ...paramsOf({ ...currentScope(), q: "" }), field, part, limit: String(most) }, signal);
  return fields[field] ?? [];
}

function seenValues(field: string, part: string, seen: LogEvent[]): { value: string; count: number }[] {
  const counts = new Map<string, number>();
  for (const { [field]: value } of seen) {
    if (typeof value === "string" && value.toLowerCase().includes(part.toLowerCase())) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts].sort(([, a], [, b]) => b - a).slice(0, most).map(([value, count]) => ({ value, count }));
}
