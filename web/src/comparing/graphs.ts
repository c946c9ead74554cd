import type { Page } from "../page";
import type { Graph } from "../views/graph";
import { dimensionOf } from "../words";

export const graphsOf = ({ viewer }: Page): Graph[] => [viewer.xyGraph, viewer.timeGraph];

/** One that is in sight, which is first opened if none is. */
export function showAGraph(page: Page): Graph {
  const shown = graphsOf(page).find(({ isShown }) => isShown);
  if (shown) return shown;
  page.viewer.select("graph");
  page.viewer.onChange();
  return page.viewer.xyGraph;
}

/** Makes sure that `path` is drawn against the time, or against one of the other `measured` columns. */
export function bringIntoView(page: Page, path: string, measured: string[]): void {
  const graph = showAGraph(page);
  const drawsIt = ({ isShown, choosers: { x, ys } }: Graph): boolean =>
    isShown &&
    [x, ...ys].includes(path) &&
    (x === "time" || [x, ...ys.slice(0, 1)].every((of) => measured.includes(of)));
  if (graphsOf(page).some(drawsIt)) return;
  const alike = [...new Set(measured)].filter((other) => dimensionOf(other) === dimensionOf(path));
  graph.choose(page.lab.state?.setting.columns ?? [], graph.isAgainstTime ? alike : ["time", ...alike]);
  page.viewer.onChange();
}
