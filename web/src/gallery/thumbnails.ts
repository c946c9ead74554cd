import { element, part } from "../dom";
import { Lab, type State } from "../lab";
import type { Setting } from "../protocol";
import { sketch, sketchSize } from "./sketch";

/** A scene is given at most so many frames to get to its picture. */
const mostFrames = 40;

/** A second engine, so that the scene on the page goes on undisturbed. */
function startWorker(): Worker {
  const address = URL.createObjectURL(new Blob([part("worker-script").textContent ?? ""], { type: "text/javascript" }));
  const worker = new Worker(address);
  worker.addEventListener("message", () => URL.revokeObjectURL(address), { once: true });
  return worker;
}

/** For how many seconds a scene is played first. Poured bodies must arrive, and carts all look alike until they meet. */
function secondsFor({ inlets, isForClass, dimensions, questions }: Setting): number {
  if (inlets.length > 0) return 6;
  return isForClass && dimensions === 1 && questions.length === 0 ? 1.5 : 0;
}

async function stateOf(lab: Lab, text: string): Promise<State | null> {
  if (await lab.attempt({ op: "load", text, source: "scene" })) return null;
  if (!lab.state) return null;
  await lab.attempt({ op: "command", line: `run ${secondsFor(lab.state.setting) * lab.speed}` });
  for (let frame = 0; frame < mostFrames && lab.state.frame.busy; frame++)
    await lab.attempt({ op: "tick", seconds: 1 });
  return lab.state;
}

/** Pictures of scenes, each made when it first comes into sight. They cost the page no bytes, and never go stale. */
export class Thumbnails {
  /** By the scene's text. Null for one that does not run. */
  private readonly states = new Map<string, State | null>();
  private readonly texts = new WeakMap<Element, string>();
  private readonly observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) this.enqueue(target as HTMLCanvasElement);
  });
  private engine: { worker: Worker; lab: Lab; queue: Promise<void> } | null = null;

  of(text: string): HTMLCanvasElement {
    const canvas = element("canvas", { "aria-hidden": "true" });
    [canvas.width, canvas.height] = sketchSize;
    this.texts.set(canvas, text);
    this.observer.observe(canvas);
    return canvas;
  }

  /** Gives up those that are not made yet, and the engine's memory. */
  stop(): void {
    this.observer.disconnect();
    this.engine?.worker.terminate();
    this.engine = null;
  }

  private enqueue(canvas: HTMLCanvasElement): void {
    this.observer.unobserve(canvas);
    const text = this.texts.get(canvas) ?? "";
    const paint = (): void => {
      const state = this.states.get(text);
      if (state) sketch(canvas, state);
    };
    if (this.states.has(text)) return paint();
    if (!this.engine) {
      const worker = startWorker();
      this.engine = { worker, lab: new Lab(worker), queue: Promise.resolve() };
    }
    const { lab, queue } = this.engine;
    this.engine.queue = queue.then(async () => {
      this.states.set(text, await stateOf(lab, text));
      paint();
    });
  }
}
