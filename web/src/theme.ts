import { element, part } from "./dom";
import type { Setting } from "./protocol";
import { lasting } from "./state/storage";

/** The style sheet's colours, for canvases. */
export const theme = { card: "", ink: "", quiet: "", line: "", grid: "", wall: "", accent: "", series: [""] };

export const seriesColour = (index: number): string => theme.series[index % theme.series.length] ?? "";

const mixer = element("canvas").getContext("2d");
const knownRgb = new Map<string, number>();

/** Any CSS colour as 0xRRGGBB. */
export function rgbOf(colour: string): number {
  if (mixer && !knownRgb.has(colour)) {
    mixer.fillStyle = colour;
    knownRgb.set(colour, parseInt(mixer.fillStyle.slice(1), 16) || 0);
  }
  return knownRgb.get(colour) ?? 0;
}

export const cssOf = (rgb: number): string => `#${rgb.toString(16).padStart(6, "0")}`;

/** White, or on a pale colour nearly black. */
export function markOn(rgb: number): number {
  return 0.3 * (rgb >> 16) + 0.59 * ((rgb >> 8) & 255) + 0.11 * (rgb & 255) > 175 ? 0x30343a : 0xffffff;
}

const knownColours = new Map<string, boolean>();

/** The scene's colour for a body, or else one for each table of the scene. */
export function bodyColour(setting: Setting, body: number): string {
  const look = setting.lookOf[body] ?? 0;
  const { color = "", fixed = false } = setting.looks[look] ?? {};
  if (!knownColours.has(color)) knownColours.set(color, CSS.supports("color", color));
  if (knownColours.get(color)) return color;
  return fixed ? theme.wall : seriesColour(look);
}

/** Follows the system's choice of light or dark until the user makes one, which is remembered. */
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
  let chosen = lasting.read<boolean>("dark");
  system.onchange = () => apply(chosen ?? system.matches);
  part("theme").onclick = () => {
    chosen = !(chosen ?? system.matches);
    lasting.write("dark", chosen);
    apply(chosen);
  };
  apply(chosen ?? system.matches);
}
