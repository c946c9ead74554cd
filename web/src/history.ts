/**
 * The rows of the graphs' columns for a whole run, in fixed room. When that is full, the older half is thinned to rows
 * evenly spaced in time. Column 0 is the time.
 */
export class History {
  static readonly capacity = 16384;

  length = 0;
  /** How many rows, from the first, have lost their neighbours. */
  thinned = 0;
  private readonly numbers: Float64Array;

  constructor(readonly columns: string[]) {
    this.numbers = new Float64Array(History.capacity * columns.length);
  }

  at(row: number, column: number): number {
    return this.numbers[row * this.columns.length + column] ?? NaN;
  }

  /** A row that is no later than the last comes from an edit or its undoing, which ends what was known from then on. */
  append(rows: Float64Array): void {
    const width = this.columns.length;
    for (let offset = 0; offset < rows.length; offset += width) {
      const time = rows[offset] ?? 0;
      this.length = this.rowsUntil(time);
      if (this.length > 0 && this.at(this.length - 1, 0) === time) this.length--;
      this.thinned = Math.min(this.thinned, this.length);
      if (this.length === History.capacity) this.thin();
      this.numbers.set(rows.subarray(offset, offset + width), this.length++ * width);
    }
  }

  /** How many rows are at `time` or before it. */
  rowsUntil(time: number): number {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.at(middle, 0) <= time) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Keeps the first row of each slot of time. A slot is a power of two, so that one thinning agrees with the next. */
  private thin(): void {
    const [width, older] = [this.columns.length, History.capacity / 2];
    const slot = 2 ** Math.ceil(Math.log2(this.at(older, 0) / (0.75 * older))) || 1;
    const slotOf = (row: number): number => Math.floor(this.at(row, 0) / slot);
    let kept = 1;
    for (let row = 1; row < this.length; row++) {
      if (row === older) this.thinned = kept;
      if (row >= older || slotOf(row) > slotOf(kept - 1))
        this.numbers.copyWithin(kept++ * width, row * width, (row + 1) * width);
    }
    this.length = kept;
  }
}
