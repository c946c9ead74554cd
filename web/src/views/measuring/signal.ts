/** A number found from samples, and about how far the truth may be from it. */
export interface Estimate {
  value: number;
  error: number;
}

/** A polynomial in Newton's form, for the interval between its first two nodes. */
class Piece {
  /** How far its value and its slope may be out. */
  readonly errors: [value: number, slope: number];

  /** `doubt` is the size that the next term would have. */
  constructor(
    private readonly nodes: number[],
    private readonly terms: number[],
    doubt: number,
  ) {
    const [start = NaN, end = NaN, ...others] = nodes;
    const reach = others.reduce((product, node) => product * Math.max(Math.abs(start - node), Math.abs(end - node)), 1);
    const slope = doubt * reach * (end - start);
    this.errors = [(slope * (end - start)) / 4, slope];
  }

  at(time: number): [value: number, slope: number] {
    let [value, slope] = [0, 0];
    for (let k = this.terms.length - 1; k >= 0; k--) {
      const lag = time - (this.nodes[k] ?? NaN);
      slope = slope * lag + value;
      value = value * lag + (this.terms[k] ?? NaN);
    }
    return [value, slope];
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
    return { value: piece.at(time)[order], error: piece.errors[order] };
  }

  private fit(row: number): Piece {
    let [first, last] = [row, row + 1];
    const nodes = [this.time(first), this.time(last)];
    const terms = [this.value(first), this.difference(first, last)];
    for (;;) {
      const earlier = this.jumpsAfter(first - 1) ? NaN : this.difference(first - 1, last);
      const later = this.jumpsAfter(last) ? NaN : this.difference(first, last + 1);
      const sizes = [earlier, later].filter((term) => !Number.isNaN(term)).map(Math.abs);
      if (sizes.length === 0 || nodes.length === mostNodes) {
        // The next term may be small by chance, or unknown, so the last one counts too.
        const fromLast = Math.abs(terms.at(-1) ?? 0) / (this.time(last) - this.time(first));
        return new Piece(nodes, terms, fromLast + (sizes.length > 0 ? 4 * Math.min(...sizes) : 0));
      }
      const goesBack = Number.isNaN(later) || Math.abs(earlier) < Math.abs(later);
      nodes.push(this.time(goesBack ? --first : ++last));
      terms.push(goesBack ? earlier : later);
    }
  }

  /** The divided difference of these rows and those between. */
  private difference(first: number, last: number): number {
    if (first === last) return this.value(first);
    return (this.difference(first + 1, last) - this.difference(first, last - 1)) / (this.time(last) - this.time(first));
  }
}
