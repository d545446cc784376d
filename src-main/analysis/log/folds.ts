/** The rows under a group's first: `count` of them, after the position `head`. */
export interface Fold {
  head: number;
  count: number;
}

/** Converts between positions among all rows and among those shown, so that folding a group moves no row. */
export class Folds {
  readonly hidden: number;
  private readonly folds: Fold[];

  constructor(folds: Fold[]) {
    this.folds = folds.toSorted((a, b) => a.head - b.head);
    this.hidden = folds.reduce((sum, { count }) => sum + count, 0);
  }

  amongAll(shown: number): number {
    return this.folds.reduce(
      (position, { head, count }) => (head < position ? position + count : position),
      shown,
    );
  }

  /** A hidden row gives the position of its group. */
  amongShown(position: number): number {
    return this.folds.reduce(
      (shown, { head, count }) => shown - Math.min(Math.max(position - head, 0), count),
      position,
    );
  }
}
