// The words that index.html holds.

type Translate = (english: string) => string;

const attributes = ["aria-label", "title", "placeholder", "alt"];
const hasWords = (text: string | null): boolean => /\p{L}{2}/u.test(text ?? "");
const tidied = (text: string): string => text.replace(/\s+/g, " ").trim();

/** A sentence that runs round other elements is one phrase, in which they are the holes {1}, {2} and so on. */
function translateSentence(host: Element, translate: Translate): void {
  const children = [...host.children];
  const pieces = [...host.childNodes].map((node) =>
    node instanceof Element ? `{${children.indexOf(node) + 1}}` : node instanceof Text ? node.data : "",
  );
  const parts = translate(tidied(pieces.join(""))).split(/\{(\d+)\}/);
  host.replaceChildren(...parts.map((part, index) => (index % 2 === 0 ? part : (children[Number(part) - 1] ?? ""))));
}

/** Puts each phrase within an element through `translate`. */
export function translateMarkup(host: Element, translate: Translate): void {
  if (host.matches("script, style, code, kbd, svg, [translate=no]")) return;
  for (const name of attributes) {
    const text = host.getAttribute(name) ?? "";
    if (hasWords(text)) host.setAttribute(name, translate(tidied(text)));
  }
  // An option with no value of its own would take the translation for one.
  if (host instanceof HTMLOptionElement) host.setAttribute("value", host.value);
  const [text, another] = [...host.childNodes].filter((node) => node instanceof Text && hasWords(node.data));
  if (another) translateSentence(host, translate);
  else if (text instanceof Text) text.data = text.data.replace(/\S(.*\S)?/s, (words) => translate(tidied(words)));
  for (const child of host.children) translateMarkup(child, translate);
}
