import { noRun, type Lab, type News, type State } from "../lab";
import type { Edit, Refusal, Run } from "../protocol";
import type { Viewer } from "../views/viewer";
import { Memory } from "./memory";
import type { Clock, Data, Draft, Opening, Snapshot, View, Work } from "./snapshot";
import { Steps, type Way } from "./steps";
import { freshId } from "./storage";

/** A change of scene. `isNew` is false for a return to one that was there before. */
export interface Departure {
  left: Snapshot;
  isNew: boolean;
}

/** Typing that stops for this many milliseconds has ended a step. */
const typingPause = 1000;

/** The step that an action goes on with, if the gesture is the same. */
function seriesOf({ action, gesture }: News): string | null {
  if (action.op === "add" || action.op === "remove") return null;
  if (action.op === "build") return action.step;
  if (action.op === "fire" || action.op === "coast") return "flight"; // whose many taps would crowd out all other steps
  return `${gesture} ${action.op === "set" ? action.path : ""}`;
}

/** Starting again is no step of its own, unless it drops a move by hand. */
function isStep(old: Run, run: Run): boolean {
  const moves = ({ kind, target }: Edit): boolean =>
    kind !== "set" || /\.(position|velocity|spin|angle)\b/.test(target);
  return run.text !== old.text || run.edits.length > 0 || old.edits.some(moves);
}

function clockOf({ frame: { summary, latest, goal, playing } }: State, replaying: Clock | null): Clock {
  return { ...(replaying && goal !== null ? replaying : { time: summary.time, latest }), playing };
}

/**
 * The page's one state, and its history. Edits go to the engine, which alone can judge them, and come back here in its
 * frames. The editor, the controls, the address and storage are all drawn from `snapshot`.
 */
export class Session {
  readonly steps = new Steps();
  readonly memory = new Memory();

  private work: Work = { id: "", isOwn: false, title: "", run: noRun, draft: null };
  private clock: Clock = { time: 0, latest: 0, playing: false };
  private view: View = { speed: 1, ghost: false, picture: "" };
  private refused: { text: string; refusal: Refusal } | null = null;
  /** Where a run that is being made again is bound for. */
  private replaying: Clock | null = null;
  /** The view is half restored, and so must not be saved. */
  private isAdopting = false;
  private typing = { step: 0, at: -Infinity };
  private queue: Promise<unknown> = Promise.resolve();
  private readonly listeners: ((departure?: Departure) => void)[] = [];

  constructor(
    private readonly lab: Lab,
    viewer: Viewer,
  ) {
    lab.listen((state, news) => this.follow(state, news));
    this.memory.add(viewer);
    viewer.onChange = () => this.noteView();
  }

  get snapshot(): Snapshot {
    return { work: this.work, clock: this.clock, view: this.view };
  }

  /** What the editor shows. */
  get text(): string {
    return this.work.draft?.text ?? this.work.run.text;
  }

  /** Why that text would not run, if it has been tried. */
  get refusal(): Refusal | undefined {
    return this.refused?.text === this.text ? this.refused.refusal : undefined;
  }

  get isReplaying(): boolean {
    return this.replaying !== null;
  }

  /** Hears of every change but the clock's. */
  listen(listener: (departure?: Departure) => void): void {
    this.listeners.push(listener);
  }

  setView(change: Partial<View>): void {
    this.applyView({ ...this.view, ...change });
    this.announce();
  }

  /** Something in `memory` has changed. */
  noteView(): void {
    if (!this.isAdopting) this.setView({ picture: this.memory.save() });
  }

  /** The user has typed in the editor. */
  type(text: string): void {
    const now = performance.now();
    this.typing = { step: this.typing.step + Number(now - this.typing.at > typingPause), at: now };
    this.redraft({ text, base: this.work.draft?.base ?? this.work.run.text }, `typing ${this.typing.step}`);
  }

  /** Puts a text that was refused in the editor, to be mended. */
  mend(text: string, refusal: Refusal): void {
    this.refused = { text, refusal };
    this.redraft({ text, base: this.work.run.text });
  }

  revert(): void {
    this.redraft(null);
  }

  /** Resolves once all that the user has done is in the state. */
  settled(): Promise<void> {
    return this.inTurn(() => this.lab.refresh());
  }

  /** Runs the editor's text from its start. */
  runText(): Promise<Refusal | undefined> {
    return this.inTurn(async () => {
      await this.lab.refresh();
      await this.updateDraft();
      const { text } = this;
      const refusal = await this.lab.attempt({ op: "load", text, source: "scene" });
      if (refusal) {
        this.refused = { text, refusal };
      } else {
        const { run, draft } = this.work;
        if (draft || isStep(run, this.running.run)) this.steps.record(this.snapshot);
        const typedSince = this.text === text ? null : { text: this.text, base: text };
        this.adopt({ ...this.work, draft: typedSince });
      }
      this.announce();
      return refusal;
    });
  }

  /** The measurements and kept runs that a scene last had in this tab, however it was changed after it had this text. */
  dataLeftWith(text: string): Data {
    const all = [...[...this.steps.future].reverse(), ...this.steps.past, this.snapshot].reverse();
    const id = all.find(({ work }) => work.run.text === text)?.work.id;
    const last = all.find(({ work }) => work.id === id);
    return { ...last?.view.data, "own-quiz": undefined }; // a lesson that is opened again asks again
  }

  /** `source` names the text in a refusal. `data` go over those of the opening. */
  open(
    { text, draft = null, view, isOwn = false, isTweak }: Opening,
    source: string,
    data: Data = {},
  ): Promise<Refusal | undefined> {
    return this.inTurn(async () => {
      const refusal = await this.lab.attempt({ op: "load", text: text.replace(/\r\n?/g, "\n"), source });
      if (refusal) return refusal;
      const left = this.leave();
      this.adopt({ ...this.work, id: freshId(), isOwn, isTweak, draft }, { ...view, data: { ...view?.data, ...data } });
      this.announce({ left, isNew: true });
    });
  }

  /** Goes back to a state that was stored. */
  resume(snapshot: Snapshot): Promise<Refusal | undefined> {
    return this.inTurn(async () => {
      const refusal = await this.restoreRun(snapshot);
      if (refusal) return refusal;
      const left = this.leave();
      this.adopt({ ...snapshot.work, id: this.work.id ? freshId() : snapshot.work.id }, snapshot.view, snapshot.clock);
      this.announce({ left, isNew: false });
    });
  }

  /** Takes over the steps from before the page was loaded, and the state that it was left in if that is another. */
  inherit(steps: Record<Way, Snapshot[]> | null, left: Snapshot | null): void {
    Object.assign(this.steps, steps);
    if (left) this.steps.record(left);
    this.announce();
  }

  /** Undo, or Redo. The view stays, unless it is another scene's. */
  travel(way: Way): Promise<Refusal | undefined> {
    return this.inTurn(async () => {
      await this.lab.refresh();
      const target = this.steps.take(way);
      if (!target) return;
      const { work, view, clock } = target;
      const isOtherScene = work.id !== this.work.id;
      const isTyping = !isOtherScene && JSON.stringify(work.run) === JSON.stringify(this.work.run);
      const refusal = isTyping ? undefined : await this.restoreRun(target);
      const left = this.snapshot;
      if (!refusal) {
        this.steps.leave(way, left);
        if (isTyping) this.work = work;
        else this.adopt(work, isOtherScene ? view : undefined, clock);
      }
      this.announce(isOtherScene ? { left, isNew: false } : undefined);
      return refusal;
    });
  }

  private get running(): State {
    if (!this.lab.state) throw new Error("The engine has not started.");
    return this.lab.state;
  }

  /** What takes several requests must not be interleaved with another such. */
  private inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(task);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private restoreRun({ work: { run }, clock: { time, latest } }: Snapshot): Promise<Refusal | undefined> {
    return this.lab.attempt({ op: "restore", run, time, latest });
  }

  /** Makes a step of leaving the scene, if there is one yet. */
  private leave(): Snapshot {
    if (this.work.id) this.steps.record(this.snapshot);
    return this.snapshot;
  }

  /** Takes on the run that the engine has just started. */
  private adopt(work: Work, view?: Partial<View>, bound: Clock | null = null): void {
    const { run, setting, frame } = this.running;
    const isOtherScene = work.id !== this.work.id;
    this.work = { ...work, run, title: setting.title };
    this.replaying = frame.goal === null ? null : bound;
    this.clock = clockOf(this.running, this.replaying);
    if (isOtherScene) {
      this.view = { ...this.view, data: view?.data };
      this.isAdopting = true;
      this.memory.restore(view?.picture ?? "", view?.data);
      this.isAdopting = false;
    }
    this.applyView({ ...this.view, ...view, picture: this.memory.save() });
  }

  private applyView(view: View): void {
    if (view.speed !== this.view.speed) this.lab.setSpeedFactor(view.speed);
    if (view.ghost !== this.view.ghost) this.lab.act({ op: "ghost", on: view.ghost });
    this.view = view;
  }

  private follow(state: State, news: News): void {
    const { frame, run } = state;
    const { op } = news.action;
    if (!this.work.id || op === "load" || op === "restore") return; // whoever asked for it adopts it
    const left = this.snapshot;
    if (frame.goal === null || op === "interrupt" || frame.run) this.replaying = null;
    this.clock = clockOf(state, this.replaying);
    if (news.refusal && !frame.wantsGhost) this.setView({ ghost: false });
    if (!frame.run) return;

    const { isFresh } = frame.run;
    if (isFresh || isStep(left.work.run, run)) this.steps.record(left, seriesOf(news));
    // A student's values are had again from their number, and make no scene of their own.
    const isOwn = left.work.isOwn || (op !== "student" && run.text !== left.work.run.text);
    const isTweak = op !== "build" && op !== "lesson" && (!left.work.isOwn || left.work.isTweak);
    this.adopt(isFresh ? { ...left.work, id: freshId(), isOwn: false, draft: null } : { ...left.work, isOwn, isTweak });
    this.announce(isFresh ? { left, isNew: true } : undefined);
    if (this.work.draft) void this.inTurn(() => this.updateDraft());
  }

  private redraft(draft: Draft | null, series: string | null = null): void {
    this.steps.record(this.snapshot, series);
    this.work = { ...this.work, isOwn: true, isTweak: false, draft: draft?.text === this.work.run.text ? null : draft };
    this.announce();
  }

  /** Makes in the draft the changes that the running scene has had meanwhile. One that cannot be read has to wait. */
  private async updateDraft(): Promise<void> {
    const { draft, run } = this.work;
    if (!draft || draft.base === run.text) return;
    const text = await this.lab.ask("merge", { into: draft.text, from: draft.base, to: run.text });
    if (text === null || this.work.draft !== draft) return;
    this.work = { ...this.work, draft: text === this.work.run.text ? null : { text, base: run.text } };
    this.announce();
  }

  private announce(departure?: Departure): void {
    for (const listener of this.listeners) listener(departure);
  }
}
