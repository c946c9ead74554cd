import katex from "katex";
import "katex/dist/katex.min.css";
import { element } from "../dom";
import { short } from "../format";

export const say = (text: string): HTMLElement => element("p", {}, text);

/** The source is always ours: users' names never go into a formula. */
export function formula(source: string, host: HTMLElement = element("div")): HTMLElement {
  katex.render(source, host, { displayMode: host.tagName === "DIV" });
  return host;
}

/** A number as TeX. */
export const tex = (value: number): string => short(value, 5).replace(/e(.*)/, "\\times 10^{$1}");

/** The same, in brackets if it could not follow an operator. */
export const factor = (value: number): string => (/^-|times/.test(tex(value)) ? `(${tex(value)})` : tex(value));

export function typesetPage(): void {
  for (const host of document.querySelectorAll<HTMLElement>("[data-tex]")) formula(host.dataset.tex ?? "", host);
}
