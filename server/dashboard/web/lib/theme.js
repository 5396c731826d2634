// Light or dark: the system's choice, until the user makes one.
import { button } from "./dom.js";

const KEY = "krigd.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

/** Calls back when the colours change, for what is painted and not styled. */
export function onThemeChange(signal, listener) {
  root.addEventListener("theme", listener, { signal });
}

/** A colour of theme.css, which writes them all as #rrggbb. */
export function colour(name, opacity = 1) {
  const alpha = Math.round(255 * opacity)
    .toString(16)
    .padStart(2, "0");
  return getComputedStyle(root).getPropertyValue(`--${name}`).trim() + alpha;
}

export function themeButton() {
  const other = () => (root.dataset.theme === "dark" ? "light" : "dark");
  const control = button(
    "",
    () => {
      localStorage.setItem(KEY, other());
      apply();
    },
    "quiet",
  );
  function apply() {
    root.dataset.theme = localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light");
    control.textContent = other() === "dark" ? "Dark" : "Light";
    control.title = `Switch to the ${other()} theme`;
    root.dispatchEvent(new Event("theme"));
  }
  system.addEventListener("change", apply);
  apply();
  return control;
}
