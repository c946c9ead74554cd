import type { Page } from "../page";
import { Examiner } from "./examiner";
import { TeacherPanel } from "./panel";
import "./questions.css";

export function setUpQuestions(page: Page): void {
  new Examiner(page);
  new TeacherPanel(page);
}
