import { useLayoutEffect, useRef } from "preact/hooks";

/** Actions by key, such as "j", or by "g" and a key, such as "g o". */
type Shortcuts = Record<string, (() => void) | undefined>;

const active = new Set<{ current: Shortcuts }>();
let afterG = false;

addEventListener("keydown", (event) => {
  const target = event.target instanceof HTMLElement ? event.target : undefined;
  const field = target?.closest<HTMLElement>("input:not([type=checkbox]), select, textarea");
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (field) {
    if (event.key !== "Escape") return;
    // By default, Escape would empty a search box.
    event.preventDefault();
    field.blur();
    return;
  }
  const name = afterG ? `g ${event.key}` : event.key;
  afterG = name === "g";
  const action = [...active].map(({ current }) => current[name]).findLast(Boolean);
  if (action) event.preventDefault();
  action?.();
});

/** These work while the caller is on the page, except in a text field or a dialog. shell/Help.tsx lists them. */
export function useShortcuts(shortcuts: Shortcuts): void {
  const latest = useRef(shortcuts);
  latest.current = shortcuts;
  useLayoutEffect(() => {
    active.add(latest);
    return () => void active.delete(latest);
  }, []);
}
