import { button, element, setText } from "../dom";
import { counted } from "../format";
import type { State } from "../lab";
import { classDial } from "../panels/dial";
import type { Question } from "../protocol";
import { say } from "../words";
import { Fault, form, ValueField } from "./fields";
import { listedPaths, shown, textOf } from "./givens";
import { openQuestion, verdictOn, type Givens, type Quiz, type Reply } from "./quiz";

const lastStudent = 999_999_999;

/** What the student can do. */
export interface Moves {
  enrol(student: number): Promise<void>;
  /** Answers with the values as they stand, as a class does on the projector. */
  goUnnumbered(): void;
  reply(index: number, value: number): Promise<void>;
  tell(index: number): void;
  /** Moves the clock to where the answer was taken. */
  visit(index: number): void;
  skip(): void;
  /** Goes on after a skip. */
  resume(): void;
  askAgain(): void;
}

function remarkOn(reply: Reply, path: string): string {
  const answer = shown(path, reply.solution.value, 3);
  const verdict = verdictOn(reply);
  if (verdict === "right") return say("Right. The experiment gives {answer}.", { answer });
  if (reply.isTold) return say("The experiment gives {answer}.", { answer });
  if (verdict === "sign") return say("Not quite: look at the sign.");
  return verdict === "high" ? say("Not quite: that is too high.") : say("Not quite: that is too low.");
}

class Item {
  readonly element: HTMLElement;
  readonly field: ValueField;
  private readonly text: HTMLElement;
  private readonly remark = element("p", { class: "remark", role: "status" });
  private readonly tell: HTMLElement;
  private readonly visit: HTMLElement;
  private written?: number;

  constructor(
    private readonly question: Question,
    index: number,
    moves: Moves,
  ) {
    this.text = element("p", { id: `question-${index + 1}` });
    this.field = new ValueField(say("Your answer"), question.answer);
    this.field.input.setAttribute("aria-describedby", this.text.id);
    this.tell = button(say("Show the answer"), () => {
      moves.tell(index);
      this.field.input.focus();
    });
    this.visit = button(say("Go to that moment"), () => moves.visit(index));
    for (const aside of [this.tell, this.visit]) aside.className = "aside";
    const row = element("div", { class: "reply" }, this.field.element, element("button", {}, say("Check")));
    const reply = form(async () => moves.reply(index, this.field.read()), row);
    this.element = element(
      "li",
      {},
      this.text,
      reply,
      this.remark,
      element("div", { class: "asides" }, this.tell, this.visit),
    );
  }

  show(givens: Givens, reply: Reply | undefined, isOpen: boolean, canVisit: boolean): void {
    this.element.hidden = !reply && !isOpen;
    setText(this.text, textOf(this.question, givens));
    if (reply?.value !== this.written) {
      if (reply) this.field.write(reply.value);
      else this.field.input.value = "";
    }
    this.written = reply?.value;
    const isRight = !!reply && verdictOn(reply) === "right";
    this.element.dataset.verdict = !reply ? "open" : isRight ? "right" : "wrong";
    this.element.querySelector("form button")?.classList.toggle("primary", !reply);
    setText(this.remark, reply ? remarkOn(reply, this.question.answer) : "");
    this.tell.hidden = !reply || isRight || reply.isTold;
    this.visit.hidden = !canVisit || !reply?.solution.time;
  }

  clearFault(): void {
    this.element.querySelector(".fault")?.replaceChildren();
  }
}

/** The student's side: the questions one after another, each with a field and a verdict. */
export class QuestionCard {
  readonly element: HTMLElement;
  private readonly heading = element("h2", { id: "quiz-heading" });
  private readonly student = new ValueField(say("Student number"));
  private readonly enrolment: HTMLElement;
  private readonly unnumbered = button(say("I have no number"), () => this.moves.goUnnumbered(), {
    class: "aside",
    type: "button",
  });
  private readonly givens = element("dl");
  private readonly list = element("ol");
  private readonly hint = element("p", { class: "quiet" });
  private readonly leave = element("button", { class: "aside" });
  private items: Item[] = [];
  private madeFor = "";
  private studentShown: number | null = null;
  private enrolling: number | null = null;

  constructor(private readonly moves: Moves) {
    this.student.input.inputMode = "numeric";
    this.enrolment = form(
      () => this.enrol(),
      element("div", { class: "enrolment" }, this.student.element, this.unnumbered),
    );
    // Nobody may go on to answer with a number typed and its values not taken.
    this.student.input.onchange = () => this.student.input.form?.requestSubmit();
    this.element = element(
      "section",
      { id: "quiz", class: "card asking", "aria-labelledby": this.heading.id, hidden: "" },
      element("div", { class: "top" }, this.heading, this.leave),
      ...[this.enrolment, this.givens, this.list, this.hint],
    );
  }

  /** `student` is null unless the scene has that student's values. */
  show(state: State, quiz: Quiz, present: Givens, student: number | null, needsNumber: boolean): void {
    const { questions, ranges, units } = state.setting;
    this.element.hidden = questions.length + ranges.length === 0;
    if (this.madeFor !== (this.madeFor = JSON.stringify([questions, units]))) {
      this.items = questions.map((question, index) => new Item(question, index, this.moves));
      this.list.replaceChildren(...this.items.map((item) => item.element));
    }
    const open = openQuestion(quiz, questions);
    const givens = quiz.basis?.givens ?? present;
    const canVisit = !open && quiz.basis?.text === state.run.text;
    this.items.forEach((item, i) => item.show(givens, quiz.replies[i], !!open && questions[i] === open, canVisit));
    this.list.hidden = !open && quiz.replies.length === 0;

    this.enrolment.hidden = ranges.length === 0;
    if (!needsNumber && !this.unnumbered.hidden) this.items[0]?.clearFault();
    this.unnumbered.hidden = !needsNumber;
    if (this.studentShown !== (this.studentShown = student)) this.student.input.value = String(student ?? "");
    this.showGivens(open ? listedPaths(state.setting, questions.slice(quiz.replies.length), givens) : [], givens);
    this.showProgress(state, quiz, open);
  }

  focusOn(index: number): void {
    this.items[index]?.field.input.focus();
  }

  focusOnNumber(): void {
    this.student.input.focus();
  }

  private showGivens(paths: string[], givens: Givens): void {
    const rows = paths.flatMap((path) => {
      const value = givens[path];
      if (value === undefined) return [];
      return [element("dt", {}, classDial(path, value).name), element("dd", {}, shown(path, value))];
    });
    this.givens.replaceChildren(...rows);
    this.givens.hidden = rows.length === 0;
  }

  private showProgress({ setting: { questions }, run }: State, quiz: Quiz, open?: Question): void {
    const [number, count] = [quiz.replies.length + 1, questions.length];
    const title = count > 0 ? say("Questions") : say("Your own values");
    setText(this.heading, open ? say("Question {number} of {count}", { number, count }) : title);
    this.leave.hidden = count === 0;
    let [label, move]: [string, "skip" | "resume" | "askAgain"] = [say("Ask now"), "askAgain"];
    if (open) [label, move] = [say("Skip"), "skip"];
    else if (number <= count && quiz.basis?.text === run.text) [label, move] = [say("Go on answering"), "resume"];
    else if (number > 1) label = say("Ask again");
    setText(this.leave, label);
    this.leave.onclick = () => this.moves[move]();

    let hint = "";
    if (open && !open.predict) hint = say("You may play the scene, and measure.");
    if (!open && quiz.basis) {
      const isAsAsked = quiz.basis.text === run.text;
      hint = isAsAsked ? say("Now press Play, and watch.") : say("The scene has changed since you answered.");
    }
    setText(this.hint, hint);
  }

  private async enrol(): Promise<void> {
    const typed = this.student.input.value.trim();
    if (!typed) return;
    if (!/^\d+$/.test(typed) || Number(typed) < 1 || Number(typed) > lastStudent)
      throw new Fault(say("Type a whole number from 1 to {most}.", { most: counted(lastStudent) }));
    // Enter is both a change and a submission.
    if (this.enrolling === Number(typed)) return;
    this.enrolling = Number(typed);
    await this.moves.enrol(this.enrolling).finally(() => (this.enrolling = null));
  }
}
