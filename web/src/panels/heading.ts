import { element } from "../dom";
import { unitOf, type Dimension } from "../format";

/** A column's heading, with its unit on a line of its own. */
export function heading(name: string, dimension: Dimension = "number"): HTMLElement {
  const unit = unitOf(dimension);
  return element("th", {}, unit ? `${name}\n(${unit})` : name);
}
