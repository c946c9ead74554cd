/** The element of index.html with this id. */
export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no #${id}`);
  return found;
}

export const part = (id: string): HTMLElement => byId(id, HTMLElement);
export const input = (id: string): HTMLInputElement => byId(id, HTMLInputElement);

/** A new element. Strings among its children are always text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(label: string, onClick: () => void, attributes: Record<string, string> = {}): HTMLButtonElement {
  const made = element("button", attributes, label);
  made.onclick = onClick;
  return made;
}

export function swatch(colour: string): HTMLElement {
  const made = element("span", { class: "swatch" });
  made.style.background = colour;
  return made;
}

/** Leaves the page alone if the text is the same, which spares layout and screen readers. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Does `work` at most once in `milliseconds`, and always once after the last call. */
export function throttled(milliseconds: number, work: () => void): () => void {
  let resting = false;
  let asked = false;
  const call = (): void => {
    asked = resting;
    if (resting) return;
    resting = true;
    work();
    setTimeout(() => {
      resting = false;
      if (asked) call();
    }, milliseconds);
  };
  return call;
}

/** Tells the user something, until it is dismissed or replaced. */
export function notify(text: string): void {
  part("notice").hidden = false;
  part("notice-text").textContent = text.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

export function dismissNotice(): void {
  part("notice").hidden = true;
}

export function download(name: string, content: Blob | string): void {
  const address = URL.createObjectURL(typeof content === "string" ? new Blob([content]) : content);
  element("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** A text field for a number. The engine reads what is typed, so 1/3 and 1e-4 will do. */
export class NumberField {
  readonly element: HTMLInputElement;
  private typing = false;
  private shown = "";

  constructor(label: string, submit: (text: string) => Promise<{ text: string } | undefined>) {
    this.element = element("input", { class: "number", "aria-label": label, autocomplete: "off" });
    this.element.oninput = () => (this.typing = true);
    this.element.onblur = () => (this.typing = false);
    this.element.onchange = async () => {
      this.typing = false;
      const refusal = await submit(this.element.value.replace("−", "-"));
      this.element.value = this.shown;
      if (refusal) notify(refusal.text);
    };
  }

  show(text: string): void {
    this.shown = text;
    const { value, selectionStart, selectionEnd } = this.element;
    const isSelected = document.activeElement === this.element && selectionStart !== selectionEnd;
    if (!this.typing && !isSelected && value !== text) this.element.value = text;
  }
}
