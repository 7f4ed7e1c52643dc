import type { ComponentChildren } from "preact";

const term = /(-?)(?:([\w.]+)[:<>]=?)?("(?:\\.|[^"\\])*"|[^\s()]+)/g;
const maxWords = 20;

/** Finds the words that a query looks for in messages. The store decides what matches; this only guides the eye. */
export function wordsOf(q: string): RegExp | undefined {
  const words = [...q.matchAll(term)].flatMap(([, minus, field = "message", text = ""]) => {
    const isWanted = !minus && /^(message|stack)$/.test(field) && !/^(OR|AND|NOT)$/.test(text);
    return isWanted ? (text.match(/[\p{L}\p{N}_]{2,}/gu) ?? []) : [];
  });
  const [start, end] = q.includes("*") ? ["", ""] : ["(?<![\\p{L}\\p{N}_])", "(?![\\p{L}\\p{N}_])"];
  return words.length > 0 ? new RegExp(`${start}(${words.slice(0, maxWords).join("|")})${end}`, "giu") : undefined;
}

export function highlighted(text: string, words?: RegExp): ComponentChildren {
  const pieces = words ? text.split(words) : [];
  return pieces.length < 2 || pieces.length > 2000 ? text : pieces.map((piece, i) => (i % 2 === 1 ? <mark>{piece}</mark> : piece));
}
