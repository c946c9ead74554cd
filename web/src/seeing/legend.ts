import { element, setText } from "../dom";

export interface Entry {
  /** Tells rows apart, for styles and tests. */
  key: string;
  colour: string;
  name: string;
  values: string[];
  isSum?: boolean;
}

/** The names and numbers under a small figure. Its rows are reused, since it changes with every frame. */
export class Legend {
  private readonly body = element("tbody");
  readonly table = element("table", { class: "legend" }, this.body);

  show(entries: Entry[]): void {
    while (this.body.rows.length > entries.length) this.body.deleteRow(-1);
    entries.forEach(({ key, colour, name, values, isSum }, index) => {
      const row = this.body.rows[index] ?? this.body.appendChild(element("tr", {}, element("th", { scope: "row" })));
      while (row.cells.length <= values.length) row.insertCell();
      if (row.dataset.key !== key) row.dataset.key = key;
      row.classList.toggle("sum", !!isSum);
      row.style.setProperty("--swatch", colour);
      [...row.cells].forEach((cell, column) => setText(cell, [name, ...values][column] ?? ""));
    });
  }
}
