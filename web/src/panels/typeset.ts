import katex from "katex";
import "katex/dist/katex.min.css";
import { element } from "../dom";
import { separator, short, unitOf, type Dimension } from "../format";

/** A paragraph of these sentences, less any that do not apply. */
export const paragraph = (...sentences: (string | false)[]): HTMLElement =>
  element("p", {}, sentences.filter(Boolean).join(" "));

/** The source is always ours: users' names never go into a formula, and of their units only letters do. */
export function formula(source: string, host: HTMLElement = element("div")): HTMLElement {
  katex.render(source, host, { displayMode: host.tagName === "DIV", strict: "ignore" });
  return host;
}

/** A number as TeX. */
export const tex = (value: number): string => short(value, 5).replace(",", "{,}").replace(/e(.*)/, "\\times 10^{$1}");

/** The same, in brackets if it could not follow an operator. */
export const factor = (value: number): string => (/^-|times/.test(tex(value)) ? `(${tex(value)})` : tex(value));

export const texPair = ([x = 0, y = 0]: number[]): string => `(${tex(x)}${separator}\\ ${tex(y)})`;

/** What follows a result, as TeX. */
export function texUnit(dimension: Dimension): string {
  const unit = unitOf(dimension).replace(/[^\p{L}\p{N}·/()]/gu, "");
  return unit && `\\ \\mathrm{${unit}}`;
}

export const result = (value: number, dimension: Dimension): string => tex(value) + texUnit(dimension);

export function typesetPage(): void {
  for (const host of document.querySelectorAll<HTMLElement>("[data-tex]")) formula(host.dataset.tex ?? "", host);
}
