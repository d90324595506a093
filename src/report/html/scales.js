// A scale is a function from a value to a pixel. Its `ticks` are {value, label}, best first.

function makeScale([low, high], [start, end], transform, ticks) {
  const origin = transform(low);
  const span = transform(high) - origin;
  const position = (value) =>
    start + (end - start) * (span === 0 ? 0.5 : (transform(value) - origin) / span);
  return Object.assign(position, {ticks});
}

const labelled = (values, format) => values.map((value) => ({value, label: format(value)}));

/** Widens a domain by a share of its length, or of its value if it has no length. */
function padded([low, high], share) {
  const margin = (high - low || Math.abs(high) * 0.02 || 1) * share;
  return [low - margin, high + margin];
}

/** Its ticks are round multiples of `tickUnit`. */
function linearScale([low, high], range, format, tickSpacing = 42, tickUnit = 1) {
  const roughStep = (high - low) / Math.max(3, Math.abs(range[1] - range[0]) / tickSpacing);
  const power = tickUnit * 10 ** Math.floor(Math.log10(roughStep / tickUnit));
  const step = power * cheapest([1, 2, 5, 10], (n) => Math.abs(Math.log(n * power / roughStep)));
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step) - first + 1;
  const values = Array.from({length: count}, (_, place) => (first + place) * step);
  return makeScale([low, high], range, Number, labelled(values, format));
}

/** Linear, for values in a unit. Bytes keep one binary prefix, so that their ticks are round. */
function unitScale(domain, range, unit, tickSpacing) {
  const like = unit === 'B' ? Math.max(...domain.map(Math.abs)) : undefined;
  const [tickUnit] = like ? prefixFor(like, unit) : [1];
  const format = (value) => formatTick(value, unit, like);
  return linearScale(domain, range, format, tickSpacing, tickUnit);
}

function logScale([low, high], range, unit) {
  const base = unit === 'B' ? 4 : 10;
  const values = [];
  for (let power = Math.ceil(Math.log(low) / Math.log(base)); base ** power <= high; ++power) {
    values.push(base === 10 ? Number(`1e${power}`) : base ** power);
  }
  const ticks = labelled(values, (value) => formatTick(value, unit));
  return makeScale([low, high], range, Math.log, ticks);
}

/** For measurements: logarithmic if they span orders of magnitude, else linear from zero. */
function valueScale(values, range, unit, mayBeLogarithmic) {
  const [low, high] = extent(values);
  if (mayBeLogarithmic && low > 0 && high / low > 50) {
    return Object.assign(logScale([low / 1.5, high * 1.5], range, unit), {logarithmic: true});
  }
  return unitScale([Math.min(0, low), Math.max(0, high) * 1.08 || 1], range, unit);
}

/**
 * For changes: linear within about the threshold, and ever more compressed beyond, so that -83%
 * leaves room to read +4%. A doubling and a halving lie equally far from zero.
 */
function changeScale(changes, range, threshold) {
  const linearWidth = clamp(threshold, 0.002, 0.1);
  const transform = (change) => Math.asinh(Math.log1p(Math.max(change, -0.9999)) / linearWidth);
  const [start, end] =
    padded(extent([...changes, -2 * linearWidth, 2 * linearWidth]).map(transform), 0.04);
  const percents = [0, 1, -1, 10, -10, 100, -50, -90, 1000, 5, -5, 20, -20, 50, 2, -2, -80, -99,
    10000, 300, 0.5, -0.5, 0.2, -0.2];
  const values = percents.map((percent) => percent / 100)
    .filter((change) => transform(change) > start && transform(change) < end);
  const inner = makeScale([start, end], range, Number);
  return Object.assign((change) => inner(transform(change)),
    {ticks: labelled(values, formatChangeTick)});
}

/** For an axis's values, as strings in order. Numbers that grow by factors get a log scale. */
function axisScale(values, range) {
  if (!values.every(isNumeric)) return cellScale(values, range);
  const [leastGap, greatestGap] = extent(values.slice(1).map((value, i) => value - values[i]));
  const transform = values[0] > 0 && greatestGap >= 2 * leastGap ? Math.log : Number;
  return makeScale([values[0], values.at(-1)], range, transform, labelled(values, formatAxisValue));
}

/** Equal cells for a list of values; the position is a cell's middle. */
function cellScale(values, [start, end], format = formatAxisValue) {
  const size = (end - start) / values.length;
  const places = new Map(values.map((value, place) => [value, place]));
  const position = (value) => start + (places.get(value) + 0.5) * size;
  return Object.assign(position, {size, ticks: labelled(values, format)});
}
