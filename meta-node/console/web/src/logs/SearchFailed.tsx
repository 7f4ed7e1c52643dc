import type { VNode } from "preact";
import type { Failure } from "../api";
import { Failed } from "../widgets/States";

const shownAround = 60;

/** A failure, with the place in the query if that is the cause. */
export function SearchFailed({ error, q }: { error: Failure; q: string }): VNode {
  const characters = Array.from(q);
  const at = (error.column ?? Infinity) - 1;
  if (at >= characters.length) return <Failed error={error} />;
  const [, term = "", after = ""] = /^(\S*)(.*)$/s.exec(characters.slice(at, at + shownAround).join("")) ?? [];
  return (
    <div class="state failed">
      <pre class="culprit">
        {characters.slice(Math.max(at - shownAround, 0), at).join("")}
        <mark>{term}</mark>
        {after}
      </pre>
      <p role="alert">{error.message}</p>
      <p class="dim">
        Press <kbd>?</kbd> outside the search box for the syntax.
      </p>
    </div>
  );
}
