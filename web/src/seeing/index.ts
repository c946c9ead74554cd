import type { Page } from "../page";

export function setUpSeeing(page: Page): void {
  void page;
}
