/** By nearest rank, so it is a value that was measured. 0 if there is none. */
export function percentile(ascending: Float64Array, share: number): number {
  return ascending[Math.ceil(share * ascending.length) - 1] ?? 0;
}
