import { Bodies } from "./bodies";
import { gesture } from "./gesture";
import { History } from "./history";
import { jointsIn, type Joints } from "./joints";
import type { Action, Answer, Frame, Queries, Refusal, Run, Setting, Shape } from "./protocol";
import { Wall } from "./walls";

/** Started by index.html. */
declare const engineWorker: Worker;

/** Everything that views draw from. */
export interface State {
  frame: Frame;
  setting: Setting;
  bodies: Bodies;
  ghost: Bodies | null;
  /** Those that have not been taken away. */
  walls: Wall[];
  joints: Joints;
  /** These two are empty unless they were asked for. engineering/protocol.ts reads them. */
  chains: Float64Array;
  wallLoad: Float64Array;
  history: History;
  run: Run;
}

/** An action, and the user's gesture that it is a part of. */
interface Request {
  action: Action;
  gesture: number;
  /** What it steers, if it does. */
  control?: string;
}

/** What a frame changed, besides the bodies. */
export interface News extends Request {
  /** Another scene, or one with other bodies. */
  scene: boolean;
  start: boolean;
  setting: boolean;
  refusal: boolean;
}

export const noRun: Run = { text: "", script: "", firstText: "", firstScript: "", edits: [] };

function runAfter(old: Run, { run }: Frame): Run {
  if (!run) return old;
  const { text, script, firstText, firstScript } = { ...old, ...run };
  return { text, script, firstText, firstScript, edits: [...old.edits.slice(0, run.kept), ...run.edits] };
}

/** The page's link to the engine, which runs in a Worker and answers requests in order. */
export class Lab {
  state: State | null = null;
  onRefusal: (refusal: Refusal) => void = () => undefined;
  /** May refuse an action before the engine hears of it. */
  guard: (action: Action) => Refusal | undefined = () => undefined;

  private readonly waiting: { request?: Request; resolve: (answer: Answer) => void }[] = [];
  private readonly listeners: ((state: State, news: News) => void)[] = [];
  private readonly unsent = new Map<string, Request>();
  private shapes: Shape[] = [];
  private speedFactor = 1;

  constructor(private readonly worker = engineWorker) {
    this.worker.onmessage = ({ data }: MessageEvent<{ text: string; numbers: Float64Array }>) => {
      const answer = JSON.parse(data.text) as Answer;
      const { request, resolve } = this.waiting.shift() ?? {};
      if (this.waiting.length === 0) this.flush();
      resolve?.(answer);
      if (answer.frame && request) this.receive(answer.frame, data.numbers, request, !!answer.error);
    };
  }

  /** Simulated time for each second. */
  get speed(): number {
    return this.speedFactor * (this.state?.setting.speed ?? 1);
  }

  /** The engine multiplies the scene's own speed by it, since the page may not yet know which scene that is. */
  setSpeedFactor(factor: number): void {
    this.speedFactor = factor;
    this.act({ op: "speed", factor });
  }

  listen(listener: (state: State, news: News) => void): void {
    this.listeners.push(listener);
  }

  /** Resolves to the engine's refusal, if any, once listeners have had the frame. */
  attempt(action: Action): Promise<Refusal | undefined> {
    this.flush();
    return this.submit({ action, gesture: gesture() });
  }

  /** Shows a refusal to the user. */
  act(action: Action): void {
    this.report(this.attempt(action));
  }

  /** For dragging: while the engine is busy, only the latest action of each control is kept. */
  steer(control: string, action: Action): void {
    this.unsent.set(control, { action, gesture: gesture(), control });
    if (this.waiting.length === 0) this.flush();
  }

  /** Whether a control is ahead of the frames, which must then not set it back. */
  isSteering(control: string): boolean {
    return this.unsent.has(control) || this.waiting.some(({ request }) => request?.control === control);
  }

  /** Does a command for a button, in place of any that is still running. */
  press(line: string): void {
    this.act({ op: "interrupt", line });
  }

  /** Asks for a frame. It resolves once all that was asked before has been answered. */
  async refresh(): Promise<void> {
    await this.attempt({ op: "tick", seconds: 0 });
  }

  async ask<Op extends keyof Queries>(op: Op, details: object = {}): Promise<Queries[Op]> {
    const { result, error } = await this.send({ op, ...details });
    if (error) throw new Error(error.text);
    return result as Queries[Op];
  }

  /** Asks for one frame at each refresh of the screen, while there is anything to do. */
  runClock(): void {
    let last = 0;
    let pending = false;
    let overdue = false;
    const tick = (): void => {
      overdue = pending;
      if (pending) return;
      const now = performance.now();
      const seconds = Math.min((now - last) / 1000, 0.1);
      last = now;
      if (!this.state?.frame.playing && !this.state?.frame.busy) return;
      pending = true;
      void this.attempt({ op: "tick", seconds }).then((refusal) => {
        pending = false;
        if (refusal) this.onRefusal(refusal);
        if (overdue) tick(); // an engine that missed a refresh must not then idle until the next
      });
    };
    const refresh = (): void => {
      requestAnimationFrame(refresh);
      tick();
    };
    refresh();
  }

  private flush(): void {
    const requests = [...this.unsent.values()];
    this.unsent.clear();
    for (const request of requests) this.report(this.submit(request));
  }

  private report(outcome: Promise<Refusal | undefined>): void {
    void outcome.then((refusal) => refusal && this.onRefusal(refusal));
  }

  private async submit(request: Request): Promise<Refusal | undefined> {
    return this.guard(request.action) ?? (await this.send(request.action, request)).error;
  }

  private send(message: object, request?: Request): Promise<Answer> {
    this.worker.postMessage(JSON.stringify(message));
    return new Promise((resolve) => this.waiting.push({ request, resolve }));
  }

  private receive(frame: Frame, numbers: Float64Array, request: Request, refusal: boolean): void {
    const old = this.state;
    const known = frame.setting ?? old?.setting;
    if (!known) return;
    const setting = frame.box ? { ...known, ...frame.box } : known;
    const isNew = frame.timeline !== old?.frame.timeline;
    const identity = (of?: Setting): string => JSON.stringify([of?.title, of?.about, of?.columns, of?.graph]);
    const scene = isNew && identity(setting) !== identity(old?.setting);
    const start = scene || frame.start !== old?.frame.start;
    const news = { ...request, scene, start, setting: !!frame.setting, refusal };

    const { ends } = frame;
    const history = isNew || !old ? new History(setting.columns) : old.history;
    history.append(numbers.subarray(ends.wallLoad));
    const ghost = frame.hasGhost ? new Bodies(numbers.subarray(ends.loads, ends.ghost)) : null;
    const bodies = new Bodies(
      numbers.subarray(0, ends.bodies),
      numbers.subarray(ends.bodies, ends.spins),
      numbers.subarray(ends.spins, ends.loads),
    );
    this.shapes = frame.shapes ?? this.shapes;
    const walls = this.shapes.flatMap((shape, index) => {
      const pose = frame.poses[index];
      return pose?.isPresent ? [new Wall(shape, pose)] : [];
    });
    const joints = jointsIn(numbers, ends);
    const [chains, wallLoad] = [
      numbers.subarray(ends.welds, ends.chains),
      numbers.subarray(ends.chains, ends.wallLoad),
    ];
    const run = runAfter(old?.run ?? noRun, frame);
    this.state = { frame, setting, bodies, ghost, walls, joints, chains, wallLoad, history, run };
    for (const listener of this.listeners) listener(this.state, news);
  }
}
