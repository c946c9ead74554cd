import type { Lab, State } from "../lab";
import type { Page } from "../page";
import type { Action, Question, Refusal } from "../protocol";
import { say } from "../words";
import { plainReason, solutionTo } from "./answers";
import { QuestionCard, type Moves } from "./card";
import { Fault } from "./fields";
import { givensOf } from "./givens";
import {
  afterEdit,
  freshQuiz,
  openQuestion,
  quizIn,
  setAside,
  skippedQuiz,
  verdictOn,
  type Givens,
  type Quiz,
} from "./quiz";
import { isVeiled, setVeiled } from "./veil";

const edits = new Set(["set", "setVelocity", "hold", "nudge", "fire", "add", "remove"]);

const movesTime = (action: Action): boolean =>
  action.op === "play" || (action.op === "interrupt" && /\b(resume|run|step|next|goto)\b/.test(action.line));

/** Puts a scene's questions. While one is open the results are veiled, the scene is locked, and the clock may be held. */
export class Examiner implements Moves {
  private readonly card = new QuestionCard(this);
  private readonly lab: Lab;
  private readonly keep: (quiz: Quiz) => void;
  private readonly keepWaiting: (waiting: Quiz[]) => void;
  private readonly noteStudent: () => void;
  private quiz = skippedQuiz;
  private kept = skippedQuiz;
  /** Replies to the scene as it was, or with another student's values. */
  private waiting: Quiz[] = [];
  private student: number | null = null;
  private isUnnumbered = false;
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
    this.keepWaiting = page.keepData("own-earlier-quizzes", (stored) => {
      this.waiting = Array.isArray(stored) ? stored.flatMap((one) => quizIn(one) ?? []) : [];
    });
    this.keep = page.keepData("own-quiz", (stored) => {
      this.isUnnumbered = false;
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
    this.change(this.quizFor(this.state.run.text) ?? freshQuiz);
    this.student = student;
    this.take(this.quiz);
    await this.learn();
  }

  goUnnumbered(): void {
    this.isUnnumbered = true;
    this.show();
    this.card.focusOn(0);
  }

  async reply(index: number, value: number): Promise<void> {
    await this.page.session.settled();
    await this.learning;
    const { run, setting } = this.state;
    const question = setting.questions[index];
    if (!question) return;
    if (this.needsNumber) {
      this.card.focusOnNumber();
      throw new Fault(say("Type your student number first, since it decides your values."));
    }
    const earlier = this.quiz.replies[index];
    const solution = earlier?.solution ?? (await solutionTo(this.lab, question));
    if (this.state.run.text !== run.text) return;
    const replies = [...this.quiz.replies];
    const reply = (replies[index] = { value, solution, isTold: earlier?.isTold ?? false });
    const [{ givens }, student] = [this.known, this.numberInUse ?? undefined];
    const basis = { questions: JSON.stringify(setting.questions), text: run.text, givens, student };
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

  resume(): void {
    this.take({ ...this.quiz, isSkipped: false });
    if (this.open?.predict) this.rewind();
    this.card.focusOn(this.quiz.replies.length);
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

  private get numberInUse(): number | null {
    return this.known.isStudents ? this.student : null;
  }

  private get needsNumber(): boolean {
    const isRanged = this.state.setting.ranges.length > 0;
    return isRanged && !!this.open && !this.quiz.basis && !this.numberInUse && !this.isUnnumbered;
  }

  private quizFor(text: string): Quiz | undefined {
    return [this.quiz, ...this.waiting].find(({ basis }) => basis?.text === text);
  }

  /** Takes up another quiz, and sets the present one aside. Neither is stored until `take`. */
  private change(next: Quiz): void {
    this.waiting = setAside(this.waiting, this.quiz, next);
    if (next !== this.quiz) this.student = next.basis?.student ?? this.student;
    this.quiz = next;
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
    this.keepWaiting(this.waiting);
    this.noteStudent();
    this.show();
  }

  /** The scene is another, or has been edited. */
  private follow(): void {
    const { setting, run } = this.state;
    this.known = { ...this.known, text: run.text };
    this.change(this.quizFor(run.text) ?? afterEdit(this.quiz, setting.questions, run.text));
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
        givensOf(this.lab, state.setting),
        student ? this.lab.ask("studentValues", { student }) : [],
      ]);
      const isStudents = state.setting.ranges.every(({ path }, i) => givens[path] === values[i]);
      this.known = { ...this.known, givens, isStudents };
    }
    this.show();
  }

  private show(): void {
    this.card.show(this.state, this.quiz, this.known.givens, this.numberInUse, this.needsNumber);
    if (isVeiled() === !!this.open) return;
    setVeiled(!!this.open);
    if (this.open) this.page.tools.closeAll();
    void this.lab.refresh();
  }
}
