// A question that is half written, kept as it was typed, since it need not make sense yet.

export interface Draft {
  /** Of the question that it is to replace, or past the last. */
  index: number;
  entries: (string | boolean)[];
}

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const controlsIn = (form: HTMLElement): Control[] => [...form.querySelectorAll<Control>("input, select, textarea")];

const isSwitch = (control: Control): control is HTMLInputElement => control.type === "checkbox";

export const entriesIn = (form: HTMLElement): Draft["entries"] =>
  controlsIn(form).map((control) => (isSwitch(control) ? control.checked : control.value));

export function fillIn(form: HTMLElement, entries: Draft["entries"]): void {
  controlsIn(form).forEach((control, i) => {
    if (isSwitch(control)) control.checked = entries[i] === true;
    else control.value = String(entries[i] ?? "");
    control.dispatchEvent(new Event("change"));
  });
}

/** Null if what was stored is no draft. */
export function draftIn(stored: unknown): Draft | null {
  const { index, entries } = (stored ?? {}) as Partial<Draft>;
  return typeof index === "number" && Array.isArray(entries) ? { index, entries } : null;
}
