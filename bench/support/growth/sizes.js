// A growth case is a table of jobs, `label: [N, async ({ folder, shared, n }) => figures]`, each run at N and at 10N.

const MOST_GROWTH = 12;

/** The figures are CPU time, so a busy machine need not spoil them. */
export const giveUpMs = 240_000;

export const count = (n) => n.toLocaleString('en-US');
const nameOf = (label, n) => `${label} (${count(n)})`;

export const trialsOf = (jobs) =>
  Object.fromEntries(
    Object.entries(jobs).flatMap(([label, [size, run]]) =>
      [size, 10 * size].map((n) => [nameOf(label, n), (places) => run({ ...places, n })]),
    ),
  );

/** A job's figure is `cpuMs`. One that measures several views gives a figure under the name of each. */
export const rowsOf = (jobs, medians) =>
  Object.entries(jobs).flatMap(([label, [size]]) => {
    const [small, large] = [size, 10 * size].map((n) => medians[nameOf(label, n)]);
    const figures = Object.keys(small);
    return (figures.length > 0 ? figures : ['cpuMs']).map((figure) => ({
      label: figure === 'cpuMs' ? label : `${label}: ${figure}`,
      value: large[figure],
      baseline: small[figure],
      against: `${count(size)}:`,
      atMost: MOST_GROWTH,
    }));
  });
