import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** Calls `dismiss` on Escape, and when a click or the focus goes outside the element that gets the returned ref. */
export function useDismiss<Held extends HTMLElement>(dismiss: (held: Held) => void): RefObject<Held | null> {
  const holder = useRef<Held>(null);
  useEffect(() => {
    const check = (event: Event): void => {
      const leaves = event instanceof KeyboardEvent ? event.key === "Escape" : !holder.current?.contains(event.target as Node);
      if (leaves && holder.current) dismiss(holder.current);
    };
    const abort = new AbortController();
    for (const type of ["pointerdown", "focusin", "keydown"]) addEventListener(type, check, { signal: abort.signal });
    return () => abort.abort();
  }, []);
  return holder;
}
