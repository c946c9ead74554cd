import type { Lab } from "../lab";
import { useUnits } from "../units";
import { useDimensions } from "./paths";

/** It must come before all else that listens, so that a new scene is never drawn in the old one's units. */
export function setUpWords(lab: Lab): void {
  lab.listen(({ setting }) => {
    useUnits(setting.units);
    useDimensions(setting.dimensions);
  });
}
