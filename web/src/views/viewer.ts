import { button, byId, input, part } from "../dom";
import type { Lab, News, State } from "../lab";
import { notify } from "../notice";
import type { Explanation } from "../protocol";
import { say } from "../words";
import { Colouring } from "./colouring";
import { Framing } from "./framing";
import { Graph } from "./graph";
import { usualView } from "./graphview";
import { MomentumSum } from "./momenta";
import { savePicture } from "./picture";
import { Stage } from "./plane/stage";
import type { RampKey } from "./ramp";
import type { Layer3d } from "./space/layer3d";
import { Stage3d } from "./space/stage3d";
import { Switches } from "./switches";
import { parsed } from "./untrusted";
import { home, readViewpoint, type Viewpoint } from "./viewpoint";

const tabs = ["sim", "graph", "time", "multi"];

const isAlike = (a: object, b: object): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The four tabs, and what is drawn in them. */
export class Viewer {
  /** Called when the user changes anything that `save` writes; during a drag, at each move. */
  onChange: () => void = () => undefined;
  readonly xyGraph = new Graph(part("xy-graph"), false, () => this.onChange());
  readonly timeGraph = new Graph(part("time-graph"), true, () => this.onChange());
  readonly framing = new Framing(() => this.noteLook());
  readonly stage: Stage;
  readonly switches = new Switches((name) => {
    if (name === "frame") this.framing.forget();
    this.select(this.tab);
    this.onChange();
  });

  readonly layers3d: Layer3d[] = [];
  /** Whatever may colour the picture by a ramp. */
  readonly ramps: { readonly rampKey: RampKey | null }[] = [];

  tab = "sim";

  /** By their names in a link. */
  private readonly graphs = Object.entries({ graph: this.xyGraph, series: this.timeGraph });
  private readonly usualPaths = new Map<string, string>();
  private readonly resetButton = button(say("Reset view"), () => this.resetView(), { id: "reset-view", hidden: "" });
  private readonly preparers: ((state: State, news: News) => void)[] = [];
  private readonly momentumSum = new MomentumSum();
  private readonly colouring: Colouring;
  private stage3d: Stage3d | null | undefined;

  constructor(private readonly lab: Lab) {
    this.colouring = new Colouring(lab);
    this.ramps.push(this.colouring);
    this.stage = new Stage(byId("stage", HTMLCanvasElement), lab, this.framing, this.colouring);
    const choose = (tab: string): void => {
      this.select(tab);
      this.onChange();
    };
    part("colouring").addEventListener("change", () => this.onChange());
    for (const tab of tabs) {
      part(`tab-${tab}`).onclick = () => choose(tab);
      part(`tab-${tab}`).onkeydown = (event) => {
        const offered = tabs.filter((name) => part(`tab-${name}`).offsetWidth > 0);
        const index = offered.indexOf(tab);
        const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
        if (target === undefined) return;
        event.preventDefault();
        choose(offered.at(target % offered.length) ?? "sim");
        part(`tab-${this.tab}`).focus();
      };
    }
    part("sim").append(this.resetButton);
    part("png").onclick = () => {
      this.draw(); // a 3D canvas holds its picture only until that is shown
      const keys = part("sim").hidden ? [] : this.ramps.flatMap(({ rampKey }) => rampKey ?? []);
      savePicture([this.xyGraph, this.timeGraph], keys);
    };
    const observer = new ResizeObserver(() => this.draw());
    for (const canvas of part("views").querySelectorAll("canvas")) observer.observe(canvas);

    lab.listen((state, news) => {
      if (news.start) {
        this.framing.forget();
        part("stage").hidden = state.setting.dimensions === 3;
        part("stage-3d").hidden = state.setting.dimensions !== 3;
      }
      if (news.setting) {
        this.framing.noteEdit();
        this.momentumSum.scale.loosen();
      }
      for (const graph of [this.xyGraph, this.timeGraph]) graph.show(state, news.start);
      if (news.scene) {
        const kept = new URLSearchParams();
        if (news.action.op === "load") this.framing.viewpoint = home;
        else this.save(kept); // the same scene, with other bodies
        this.chooseGraphs(kept);
      }
      for (const prepare of this.preparers) prepare(state, news);
      this.draw();
    });
    this.select("sim");
  }

  /** Hears of each frame before it is drawn. */
  beforeDrawing(prepare: (state: State, news: News) => void): void {
    this.preparers.push(prepare);
  }

  draw(): void {
    const { state } = this.lab;
    if (!state) return;
    this.framing.follow(state);
    this.colouring.follow(state);
    (state.setting.dimensions === 3 ? this.needStage3d() : this.stage)?.draw();
    this.xyGraph.draw();
    this.timeGraph.draw();
    this.momentumSum.draw(state);
    this.resetButton.hidden = isAlike(this.viewpoint, home);
  }

  /** Marks a collision in the picture, for as long as the clock stands at it. */
  markImpact(impact: Explanation | null): void {
    const wasMarked = !!this.stage.impact?.levers;
    this.stage.impact = impact;
    if (wasMarked || impact?.levers) this.stage.draw();
  }

  /** Marks the nose of the body whose thrusters the keys fire. */
  markFlown(body: number | null): void {
    if (this.stage.flown === body) return;
    this.stage.flown = body;
    this.stage.draw();
  }

  get viewpoint(): Viewpoint {
    return this.framing.viewpoint;
  }

  setViewpoint(viewpoint: unknown): void {
    this.framing.viewpoint = readViewpoint(viewpoint) ?? home;
    this.draw();
  }

  /** What a link keeps of the view. */
  save(view: URLSearchParams): void {
    view.set("tab", this.tab);
    view.set("show", this.switches.shown.join("."));
    if (this.colouring.choice !== this.lab.state?.setting.color) view.set("color", this.colouring.choice);
    for (const [name, { choosers }] of this.graphs) {
      if (choosers.paths.join() !== this.usualPaths.get(name))
        for (const path of choosers.paths) view.append(name, path);
    }
    for (const [name, value, usual] of [
      ["camera", this.viewpoint, home],
      ["graph-view", this.xyGraph.view, usualView],
      ["series-view", this.timeGraph.view, usualView],
    ] as const) {
      if (!isAlike(value, usual)) view.set(name, JSON.stringify(value));
    }
  }

  restore(view: URLSearchParams): void {
    if (!this.lab.state) return;
    const { show, color, isForClass } = this.lab.state.setting;
    this.switches.open(show, view.get("show")?.split("."));
    const colouring = view.get("color") ?? color;
    if (colouring !== this.colouring.choice) this.colouring.choose(colouring);
    this.chooseGraphs(view);
    this.xyGraph.setView(parsed(view.get("graph-view")));
    this.timeGraph.setView(parsed(view.get("series-view")));
    this.setViewpoint(parsed(view.get("camera")));
    this.framing.forget();
    const usualTab = show.includes("graph") ? "graph" : isForClass ? "sim" : this.tab;
    this.select(tabs.find((tab) => tab === view.get("tab")) ?? usualTab);
  }

  /** Gives each graph the curves that `view` names, or else the scene's. */
  private chooseGraphs(view: URLSearchParams): void {
    const { columns = [], graph: ofScene = [] } = this.lab.state?.setting ?? {};
    for (const [name, graph] of this.graphs) {
      graph.choose(columns, graph === this.xyGraph ? ofScene : []);
      this.usualPaths.set(name, graph.choosers.paths.join());
      if (view.has(name)) graph.choose(columns, view.getAll(name));
    }
  }

  private noteLook(): void {
    if (part("stage").hidden) this.stage3d?.lookAgain();
    else this.stage.draw();
    this.resetButton.hidden = isAlike(this.viewpoint, home);
    this.onChange();
  }

  /** The button hides itself, so the picture takes its focus. */
  private resetView(): void {
    part(part("stage").hidden ? "stage-3d" : "stage").focus();
    this.framing.look(home);
  }

  /** Shows "sim", "graph", "time" or "multi". */
  select(chosen: string): void {
    this.tab = chosen;
    for (const tab of tabs) {
      part(`tab-${tab}`).ariaSelected = String(tab === chosen);
      part(`tab-${tab}`).tabIndex = tab === chosen ? 0 : -1;
    }
    part("views").setAttribute("aria-labelledby", `tab-${chosen}`);
    part("sim").hidden = chosen !== "sim" && !input("show-sim").checked;
    part("xy-graph").hidden = chosen !== "graph" && chosen !== "multi";
    part("time-graph").hidden = chosen !== "time" && chosen !== "multi";
    part("views").classList.toggle("three", chosen === "multi" && input("show-sim").checked);
    this.draw();
  }

  private needStage3d(): Stage3d | null {
    if (this.stage3d !== undefined) return this.stage3d;
    try {
      this.stage3d = new Stage3d(
        byId("stage-3d", HTMLCanvasElement),
        this.lab,
        this.framing,
        this.colouring,
        this.layers3d,
      );
    } catch (error) {
      this.stage3d = null;
      notify((error as Error).message);
    }
    return this.stage3d;
  }
}
