import { add } from "../../bodies";
import type { Lab } from "../../lab";
import type { Vec } from "../../protocol";
import { theme } from "../../theme";
import type { Wall } from "../../walls";
import type { Camera } from "./camera";
import { isClassView, type Pen } from "../canvas";

/** One of the `points` of a curved wall. */
export interface ControlPoint {
  wall: string;
  index: number;
}

/** Half the side of a handle, in pixels. */
export const handleSize = 4;

const isSame = (one?: Vec, other?: Vec): boolean => String(one) === String(other);

/** The handles by which curves are reshaped. */
export class ControlPoints {
  /** The points last asked for, which the frames may not have yet. */
  private asked: Vec[] = [];

  constructor(private readonly lab: Lab) {}

  /** A closed curve's last point is its first, and has no handle of its own. A class is not to bend its track by a slip. */
  get all(): ControlPoint[] {
    if (this.lab.state?.setting.isForClass && isClassView()) return [];
    return (this.lab.state?.setting.curves ?? [])
      .filter(({ name }) => this.wallNamed(name))
      .flatMap(({ name, points }) =>
        points.slice(0, isSame(points[0], points.at(-1)) ? -1 : undefined).map((_, index) => ({ wall: name, index })),
      );
  }

  /** Where it is now, on a wall that may have moved. */
  positionOf({ wall, index }: ControlPoint): Vec | undefined {
    const point = this.pointsOf(wall)[index];
    return point && this.wallNamed(wall)?.place(point);
  }

  draw(pen: Pen, camera: Camera, chosen: ControlPoint | null): void {
    pen.lineWidth = 1.5;
    for (const point of this.all) {
      const position = this.positionOf(point);
      if (!position) continue;
      const [x, y] = camera.place(position);
      const isChosen = chosen?.wall === point.wall && chosen.index === point.index;
      const half = isChosen ? handleSize + 2 : handleSize;
      pen.fillStyle = isChosen ? theme.ink : theme.card;
      pen.strokeStyle = theme.quiet;
      pen.fillRect(x - half, y - half, 2 * half, 2 * half);
      pen.strokeRect(x - half, y - half, 2 * half, 2 * half);
    }
  }

  /** The scene's text gets no more digits than a `pixel` can show. */
  moveTo({ wall, index }: ControlPoint, position: Vec, pixel: number): void {
    const resting = this.wallNamed(wall)?.atRest(position);
    if (!resting) return;
    const decimals = Math.min(Math.max(Math.ceil(-Math.log10(pixel)), 0), 100);
    const target = resting.map((value) => Number(value.toFixed(decimals))) as Vec;
    const old = this.pointsOf(wall);
    const closing = index === 0 && isSame(old[0], old.at(-1)) ? old.length - 1 : index;
    this.asked = old.map((point, at) => (at === index || at === closing ? target : point));
    const path = `${wall}.points`;
    this.lab.steer(path, { op: "set", path, value: JSON.stringify(this.asked.map(([x, y]) => [x, y])) });
  }

  moveBy(point: ControlPoint, step: Vec, pixel: number): void {
    const from = (this.lab.isSteering(`${point.wall}.points`) ? this.asked : this.pointsOf(point.wall))[point.index];
    const wall = this.wallNamed(point.wall);
    if (from && wall) this.moveTo(point, add(wall.place(from), step), pixel);
  }

  private pointsOf(wall: string): Vec[] {
    return this.lab.state?.setting.curves.find(({ name }) => name === wall)?.points ?? [];
  }

  private wallNamed(name: string): Wall | undefined {
    return this.lab.state?.walls.find(({ shape }) => shape.name === name);
  }
}
