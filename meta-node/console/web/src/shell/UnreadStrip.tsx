import type { VNode } from "preact";
import { useUnread } from "../unread";

export function UnreadStrip(): VNode {
  return (
    <>
      {useUnread().map((part) => (
        <p class="alert firing warn unread" role="status">
          <span>
            <strong>This page lacks what is in {part}</strong>, a damaged part of the store. To go on without it, run{" "}
            <code>helio logs damaged {part} --set-aside</code>
          </span>
        </p>
      ))}
    </>
  );
}
