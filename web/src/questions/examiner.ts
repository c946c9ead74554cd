import type { Lab, State } from "../lab";
import type { Page } from "../page";
import type { Action, Question, Refusal } from "../protocol";
import { say } from "../words";
import { plainReason, solutionTo } from "./answers";
import { QuestionCard, type Moves } from "./card";
import { Fault } from "./fields";
import { givenPaths } from "./givens";
import { afterEdit, freshQuiz, openQuestion, quizIn, skippedQuiz, verdictOn, type Givens, type Quiz } from "./quiz";
import { isVeiled, setVeiled } from "./veil";

const edits = new Set(["set", "setVelocity", "hold", "nudge", "fire", "add", "remove"]);

const movesTime = (action: Action): boolean =>
  action.op === "play" || (action.op === "interrupt" && /\b(resume|run|step|next|goto)\b/.test(action.line));

/** Puts a scene's questions. While one is open the results are veiled, the scene is locked, and the clock may be held. */
export class Examiner implements Moves {
  private readonly card = new QuestionCard(this);
  private readonly lab: Lab;
  private readonly keep: (quiz: Quiz) => void;
  private readonly noteStudent: () => void;
  private quiz = skippedQuiz;
  private kept = skippedQuiz;
  private student: number | null = null;
  /** What the engine says of the scene with this text. */
  private known = { text: "", givens: {} as Givens, isStudents: false };
  private isBehind = false;
  private learning: Promise<void> | null = null;

  constructor(private readonly page: Page) {
    this.lab = page.lab;
    page.slots.lead.append(this.card.element);
    this.noteStudent = page.remember({
      save: (view) => {
        if (this.student) view.set("own-student", String(this.student));
      },
      restore: (view) => (this.student = Number(/^\d{1,9}$/.exec(view.get("own-student") ?? "")) || null),
    });
    this.keep = page.keepData("own-quiz", (stored) => {
      this.quiz = this.kept = quizIn(stored) ?? freshQuiz;
      this.known = { text: "", givens: {}, isStudents: false };
      this.follow();
      if (this.open?.predict) this.rewind();
    });
    page.session.listen((departure) => {
      const { state } = this.lab;
      if (!departure && state && state.run.text !== this.known.text) this.follow();
    });
    this.lab.guard = (action) => this.refusalOf(action);
  }

  async enrol(student: number): Promise<void> {
    if (student === this.student && this.known.isStudents) return;
    this.lab.press("pause");
    const refusal = await this.lab.attempt({ op: "student", student });
    if (refusal) throw new Fault(plainReason(refusal.text));
    this.student = student;
    this.noteStudent();
    this.take(freshQuiz);
    await this.learn();
  }

  async reply(index: number, value: number): Promise<void> {
    await this.page.session.settled();
    await this.learning;
    const { run, setting } = this.state;
    const question = setting.questions[index];
    if (!question) return;
    const earlier = this.quiz.replies[index];
    const solution = earlier?.solution ?? (await solutionTo(this.lab, question));
    if (this.state.run.text !== run.text) return;
    const replies = [...this.quiz.replies];
    const reply = (replies[index] = { value, solution, isTold: earlier?.isTold ?? false });
    const basis = { questions: JSON.stringify(setting.questions), text: run.text, givens: this.known.givens };
    this.take({ ...this.quiz, basis: this.quiz.basis ?? basis, replies });
    if (this.open?.predict) this.rewind();
    if (this.open && verdictOn(reply) === "right") this.card.focusOn(replies.length);
  }

  tell(index: number): void {
    const replies = this.quiz.replies.map((reply, i) => (i === index ? { ...reply, isTold: true } : reply));
    this.take({ ...this.quiz, replies });
  }

  visit(index: number): void {
    this.lab.press(`pause; goto ${this.quiz.replies[index]?.solution.time ?? 0}`);
  }

  skip(): void {
    if (this.open) this.take({ ...this.quiz, isSkipped: true });
  }

  askAgain(): void {
    this.page.tools.closeAll();
    this.rewind();
    this.take(freshQuiz);
    this.card.focusOn(0);
  }

  private get state(): State {
    if (!this.lab.state) throw new Error("The engine has not started.");
    return this.lab.state;
  }

  private get open(): Question | undefined {
    return openQuestion(this.quiz, this.lab.state?.setting.questions ?? []);
  }

  private refusalOf(action: Action): Refusal | undefined {
    if (this.open?.predict && movesTime(action)) {
      if (action.op !== "play") this.card.focusOn(this.quiz.replies.length);
      return { text: say("Make your prediction first, or skip the questions."), line: 0 };
    }
    if (this.open && edits.has(action.op))
      return { text: say("The scene stays as it is until you answer the questions, or skip them."), line: 0 };
  }

  private rewind(): void {
    const { playing, latest } = this.state.frame;
    if (playing || latest > 0) this.lab.press("pause; reset");
  }

  private take(quiz: Quiz): void {
    this.quiz = this.kept = quiz;
    this.keep(quiz);
    this.show();
  }

  /** The scene is another, or has been edited. */
  private follow(): void {
    const { setting, run } = this.state;
    this.known = { ...this.known, text: run.text };
    this.quiz = afterEdit(this.quiz, setting.questions, run.text);
    // Whoever has just written the first question must not be asked it after a reload.
    if (this.quiz !== this.kept && setting.questions.length > 0) queueMicrotask(() => this.take(this.quiz));
    this.show();
    if (!this.card.element.hidden) void this.learn();
  }

  /** Asks the engine for the givens. However fast a slider moves, one such request is under way at a time. */
  private learn(): Promise<void> {
    this.isBehind = true;
    this.learning ??= this.catchUp().finally(() => (this.learning = null));
    return this.learning;
  }

  private async catchUp(): Promise<void> {
    while (this.isBehind) {
      this.isBehind = false;
      const { student, state } = this;
      const [givens, values] = await Promise.all([
        this.lab.ask("givens", { paths: givenPaths(state) }),
        student ? this.lab.ask("studentValues", { student }) : [],
      ]);
      const isStudents = state.setting.ranges.every(({ path }, i) => givens[path] === values[i]);
      this.known = { ...this.known, givens, isStudents };
    }
    this.show();
  }

  private show(): void {
    this.card.show(this.state, this.quiz, this.known.givens, this.known.isStudents ? this.student : null);
    if (isVeiled() === !!this.open) return;
    setVeiled(!!this.open);
    if (this.open) this.page.tools.closeAll();
    void this.lab.refresh();
  }
}
