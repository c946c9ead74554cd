/** The latest rows of the graphs' columns, in a ring of fixed size. Column 0 is the time. */
export class History {
  static readonly capacity = 16384;

  length = 0;
  private first = 0;
  private readonly numbers: Float64Array;

  constructor(readonly columns: string[]) {
    this.numbers = new Float64Array(History.capacity * columns.length);
  }

  at(row: number, column: number): number {
    return this.numbers[((this.first + row) % History.capacity) * this.columns.length + column] ?? NaN;
  }

  /** A row from before the last one means that an edit has ended the future after it. */
  append(rows: Float64Array): void {
    const width = this.columns.length;
    for (let offset = 0; offset < rows.length; offset += width) {
      this.length = this.rowsUntil(rows[offset] ?? 0);
      this.numbers.set(rows.subarray(offset, offset + width), ((this.first + this.length) % History.capacity) * width);
      if (this.length < History.capacity) this.length++;
      else this.first = (this.first + 1) % History.capacity;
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
}
