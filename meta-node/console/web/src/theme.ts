export const themes = ["auto", "light", "dark"] as const;

export type Theme = (typeof themes)[number];

const storageKey = "helio-theme";

export function currentTheme(): Theme {
  return themes.find((theme) => theme === document.documentElement.dataset.theme) ?? "auto";
}

export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  dispatchEvent(new Event("themechange"));
  try {
    localStorage.setItem(storageKey, theme);
  } catch {
    // Without storage, the theme lasts only for this visit.
  }
}

export function restoreTheme(): void {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => dispatchEvent(new Event("themechange")));
  try {
    document.documentElement.dataset.theme = localStorage.getItem(storageKey) ?? "auto";
  } catch {
    // Without storage, the theme follows the system.
  }
}

let probe: HTMLElement | undefined;

/** Resolves one of the style sheet's colours, as a canvas cannot use CSS variables. */
export function themeColour(name: string): string {
  probe ??= document.head.appendChild(document.createElement("meta"));
  probe.style.color = `var(--${name})`;
  return getComputedStyle(probe).color;
}
