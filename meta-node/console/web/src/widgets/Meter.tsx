import type { VNode } from "preact";

export function Meter({ share }: { share: number }): VNode {
  return <span class="meter" style={{ "--share": String(share) }} aria-hidden="true" />;
}
