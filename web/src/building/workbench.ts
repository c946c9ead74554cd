import { gesture } from "../gesture";
import type { Lab } from "../lab";
import { notify } from "../notice";
import { called, say } from "../words";
import { thingCalled, type Change, type Design, type Thing } from "./design";
import type { Plan } from "./making";
import { plainly, Refused } from "./refusals";

/** Says what to change, once the changes before it have been made. It may throw `Refused`. */
export type Planner = (design: Design) => Plan | Change[];

/** Changes that each replace the last, so a thing that is dragged across others leaves no trace on them. */
export interface Drag {
  try(planner: Planner): void;
  /** Resolves to whether the last try was taken. If not, the one before it stands. */
  end(): Promise<boolean>;
}

/** The scene that is being built and the thing that is chosen in it. Changes are made one after another. */
export class Workbench {
  /** Null while nothing is being built. */
  design: Design | null = null;

  private isOpen = false;
  private name: string | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly listeners: (() => void)[] = [];

  constructor(private readonly lab: Lab) {
    let isStale = false;
    lab.listen(({ frame }, { action }) => {
      if (frame.run?.isFresh) this.name = null;
      if (!frame.run || action.op === "build" || isStale) return;
      isStale = true;
      void this.inTurn(() => {
        isStale = false;
        return this.read();
      });
    });
  }

  get chosen(): Thing | undefined {
    return this.design ? thingCalled(this.design, this.name) : undefined;
  }

  listen(listener: () => void): void {
    this.listeners.push(listener);
  }

  setOpen(isOpen: boolean): void {
    this.isOpen = isOpen;
    if (!isOpen) this.design = null;
    void this.inTurn(() => this.read());
  }

  choose(name: string | null): void {
    this.name = name;
    this.announce();
  }

  /** Resolves to whether it was made. If not, the user has been told why. */
  change(planner: Planner, step = `change ${gesture()}`): Promise<boolean> {
    return this.inTurn(async () => !!this.design && this.report(await this.attempt(this.design, planner, step)));
  }

  /** The same, for the thing that is chosen by then. */
  changeChosen(planner: (design: Design, thing: Thing) => Plan | Change[]): void {
    void this.change((design) => (this.chosen ? planner(design, this.chosen) : []));
  }

  /** Says what else has gone with it. */
  async removeChosen(): Promise<void> {
    let before: string[] = [];
    let questions = 0;
    const links = (): string[] =>
      [...(this.design?.spring ?? []), ...(this.design?.joint ?? [])].map(({ name }) => name);
    const asked = (): number => this.lab.state?.setting.questions.length ?? 0;
    const isDone = await this.change(() => {
      const { chosen } = this;
      if (!chosen) return [];
      [before, questions] = [links().filter((name) => name !== chosen.name), asked()];
      return [{ remove: chosen.name }];
    });
    if (!isDone || !this.design) return;
    const left = links();
    const gone = before.filter((name) => !left.includes(name)).map(called);
    if (asked() < questions) gone.push(say("questions ({count})", { count: questions - asked() }));
    if (gone.length > 0)
      notify(say("Deleted with it: {things}. Undo brings everything back.", { things: gone.join(", ") }));
  }

  drag(): Drag {
    const step = `drag ${gesture()}`;
    let base: Design | null = null;
    let latest: Planner | null = null;
    let refusal: string | undefined;
    const catchUp = async (): Promise<void> => {
      const planner = latest;
      latest = null;
      base ??= this.design;
      if (planner && base) refusal = await this.attempt(base, planner, step);
    };
    return {
      try: (planner) => {
        if (!latest) void this.inTurn(catchUp);
        latest = planner;
      },
      end: () => this.inTurn(() => Promise.resolve(this.report(refusal))),
    };
  }

  /** Resolves to the reason if it is refused. */
  private async attempt(design: Design, planner: Planner, step: string): Promise<string | undefined> {
    let plan: Plan;
    try {
      const planned = planner(design);
      plan = Array.isArray(planned) ? { changes: planned } : planned;
    } catch (error) {
      if (error instanceof Refused) return error.message;
      throw error;
    }
    if (plan.changes.length === 0) return void this.announce();
    const refusal = await this.lab.attempt({ op: "build", text: design.text, changes: plan.changes, step });
    if (refusal) return plainly(refusal.text);
    await this.read(plan.chosen);
  }

  private report(refusal: string | undefined): boolean {
    if (refusal) notify(refusal);
    return !refusal;
  }

  private async read(chosen?: string): Promise<void> {
    const design = this.isOpen ? await this.lab.ask("design") : null;
    this.design = this.isOpen ? design : null;
    this.choose(chosen ?? this.name);
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }

  private inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(task);
    this.queue = result.catch((error: Error) => notify(error.message));
    return result;
  }
}
