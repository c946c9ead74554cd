import type { Page } from "../page";

export function setUpBuilding(page: Page): void {
  void page;
}
