// While a question is open, whatever would give its answer away is veiled. An element says that it would by the class
// `gives-away`; what is drawn on a canvas asks `isVeiled`.

export const isVeiled = (): boolean => document.body.classList.contains("veiled");

export function setVeiled(on: boolean): void {
  document.body.classList.toggle("veiled", on);
}
