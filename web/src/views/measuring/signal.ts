/** A number found from samples, and about how far the truth may be from it. */
export interface Estimate {
  value: number;
  error: number;
}

/** A polynomial in Newton's form. Its last term is the best guess at the error of those before. */
class Piece {
  constructor(
    private readonly nodes: number[],
    private readonly terms: number[],
  ) {}

  /** The value and the slope, from the first so many terms. */
  at(time: number, count = this.terms.length): [value: number, slope: number] {
    let [value, slope] = [0, 0];
    for (let k = count - 1; k >= 0; k--) {
      const lag = time - (this.nodes[k] ?? NaN);
      slope = slope * lag + value;
      value = value * lag + (this.terms[k] ?? NaN);
    }
    return [value, slope];
  }

  /** The same without the last term. */
  roughlyAt(time: number): [value: number, slope: number] {
    return this.at(time, this.terms.length - 1);
  }
}

const mostNodes = 5;

/**
 * One quantity at any time, from its samples. Between two of them it is a quartic through the neighbours on whichever
 * side is smoother (ENO interpolation: Harten and others, 1987), so a corner or a jump does not spoil what lies beside it.
 */
export class Signal {
  private readonly pieces: (Piece | undefined)[] = [];

  /** Samples that are at most `instant` apart are the two sides of a jump. A missing value is NaN. */
  constructor(
    readonly times: Float64Array,
    readonly values: Float64Array,
    private readonly instant: number,
  ) {}

  time(row: number): number {
    return this.times[row] ?? NaN;
  }

  value(row: number): number {
    return this.values[row] ?? NaN;
  }

  covers(time: number): boolean {
    return this.time(0) <= time && time <= this.time(this.times.length - 1);
  }

  /** The last row at `time` or before it. */
  rowAt(time: number): number {
    let [low, high] = [0, this.times.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.time(middle) <= time) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  /** Whether the next row is at the same instant. */
  jumpsAfter(row: number): boolean {
    return this.time(row + 1) - this.time(row) <= this.instant + 1e-14 * this.time(row);
  }

  /** At a jump, the value after it. NaN outside the samples. */
  at(time: number): Estimate {
    return this.estimate(time, 0);
  }

  slopeAt(time: number): Estimate {
    return this.times.length > 1 ? this.estimate(time, 1) : { value: NaN, error: 0 };
  }

  /** What holds from this row to the next. */
  piece(row: number): Piece {
    return (this.pieces[row] ??= this.fit(row));
  }

  private estimate(time: number, order: 0 | 1): Estimate {
    if (!this.covers(time)) return { value: NaN, error: 0 };
    let row = this.rowAt(time);
    while (this.jumpsAfter(row)) row++;
    const isSample = row === this.times.length - 1 || this.time(row) >= time;
    if (order === 0 && isSample) return { value: this.value(row), error: 0 };
    while (row > 0 && (row === this.times.length - 1 || this.jumpsAfter(row))) row--;
    const piece = this.piece(row);
    const value = piece.at(time)[order];
    return { value, error: Math.abs(value - piece.roughlyAt(time)[order]) };
  }

  private fit(row: number): Piece {
    let [first, last] = [row, row + 1];
    const nodes = [this.time(first), this.time(last)];
    const terms = [this.value(first), this.difference(first, last)];
    while (nodes.length < mostNodes) {
      const earlier = this.jumpsAfter(first - 1) ? NaN : this.difference(first - 1, last);
      const later = this.jumpsAfter(last) ? NaN : this.difference(first, last + 1);
      if (Number.isNaN(earlier) && Number.isNaN(later)) break;
      const goesBack = Number.isNaN(later) || Math.abs(earlier) < Math.abs(later);
      nodes.push(this.time(goesBack ? --first : ++last));
      terms.push(goesBack ? earlier : later);
    }
    return new Piece(nodes, terms);
  }

  /** The divided difference of these rows and those between. */
  private difference(first: number, last: number): number {
    if (first === last) return this.value(first);
    return (this.difference(first + 1, last) - this.difference(first, last - 1)) / (this.time(last) - this.time(first));
  }
}
