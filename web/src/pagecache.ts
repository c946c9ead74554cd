/** On Back, WebKit returns to the page as it was, but resets each input that has no autocomplete to its default. */
export function keepInputsInPageCache(): void {
  addEventListener("pagehide", () => {
    for (const input of document.querySelectorAll("input")) {
      input.defaultValue = input.value;
      input.defaultChecked = input.checked;
    }
  });
}
