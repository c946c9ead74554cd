import { part } from "./dom";
import type { Setting } from "./protocol";

/** The style sheet's colours, for canvases. */
export const theme = { card: "", ink: "", quiet: "", line: "", grid: "", wall: "", accent: "", series: [""] };

export const seriesColour = (index: number): string => theme.series[index % theme.series.length] ?? "";

const knownColours = new Map<string, boolean>();

/** The scene's colour for a body, or else one for each table of the scene. */
export function bodyColour(setting: Setting, body: number): string {
  const look = setting.lookOf[body] ?? 0;
  const { color = "", fixed = false } = setting.looks[look] ?? {};
  if (!knownColours.has(color)) knownColours.set(color, CSS.supports("color", color));
  if (knownColours.get(color)) return color;
  return fixed ? theme.wall : seriesColour(look);
}

/** Follows the system's choice of light or dark until the user makes one. */
export function setUpTheme(onChange: () => void): void {
  const apply = (dark: boolean): void => {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    part("theme").ariaPressed = String(dark);
    const style = getComputedStyle(document.documentElement);
    for (const name of ["card", "ink", "quiet", "line", "grid", "wall", "accent"] as const) {
      theme[name] = style.getPropertyValue(`--${name}`).trim();
    }
    theme.series = [0, 1, 2, 3, 4, 5].map((index) => style.getPropertyValue(`--colour${index}`).trim());
    onChange();
  };
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.onchange = () => apply(system.matches);
  part("theme").onclick = () => apply(part("theme").ariaPressed !== "true");
  apply(system.matches);
}
