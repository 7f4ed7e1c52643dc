import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useDismiss } from "./useDismiss";

/** A button that shows its children below it. They exist only while they are shown, and a click on a link hides them. */
export function Menu({ label, children }: { label: string; children: ComponentChildren }): VNode {
  const [open, setOpen] = useState(false);
  const holder = useDismiss<HTMLDivElement>(() => setOpen(false));
  return (
    <div ref={holder} class="anchor">
      <button type="button" class="control drop" aria-expanded={open} onClick={() => setOpen(!open)}>
        {label}
      </button>
      {open && (
        <div class="popup menu" onClick={({ target }) => target instanceof Element && target.closest("a") && setOpen(false)}>
          {children}
        </div>
      )}
    </div>
  );
}
