import { useEffect, useReducer } from "preact/hooks";

/** The damaged parts of the store that the latest answer of each route has lacked, and the page that asked. */
const byRoute = new Map<string, { page: string; parts: string[] }>();
const changes = new EventTarget();

export function noteUnread(response: Response): void {
  const route = new URL(response.url).pathname;
  const parts = response.headers.get("Helio-Unread")?.split(/,\s*/) ?? [];
  if (parts.length === 0 && !byRoute.has(route)) return;
  byRoute.set(route, { page: location.pathname, parts });
  changes.dispatchEvent(new Event("change"));
}

/** The parts that are missing from what this page shows. */
export function useUnread(): string[] {
  const [, redraw] = useReducer<number, unknown>((count) => count + 1, 0);
  useEffect(() => {
    changes.addEventListener("change", redraw);
    return () => changes.removeEventListener("change", redraw);
  }, []);
  const answers = [...byRoute.values()].filter(({ page }) => page === location.pathname);
  return [...new Set(answers.flatMap(({ parts }) => parts))].sort();
}
