// The comparison's states, with what the panels need to name, order and group them.

const sides = ['base', 'target'];

/** Most important first. Each has a shape, so that colour is never the only cue. */
const statusStyles = new Map([
  ['wrong_output', {tone: 'bad', shape: 'cross'}],
  ['failed', {tone: 'bad', shape: 'cross'}],
  ['slower', {tone: 'bad', shape: 'up'}],
  ['faster', {tone: 'good', shape: 'down'}],
  ['unresolved', {tone: 'doubtful', shape: 'diamond', hollow: true}],
  ['only_base', {tone: 'neutral', shape: 'square', hollow: true}],
  ['only_target', {tone: 'neutral', shape: 'square'}],
  ['skipped', {tone: 'neutral', shape: 'dash'}],
  ['same', {tone: 'neutral', shape: 'circle'}],
]);
const statusOrder = [...statusStyles.keys()];

const statusPhrase = (status) => status.replace('_', ' ');
const isBroken = (state) => state.status === 'failed' || state.status === 'wrong_output';
const isChange = (state) => state.status === 'slower' || state.status === 'faster';
const isSkippedOnBoth = ({status, base, target}) =>
  status === 'skipped' && base === null && target === null;

// A state's coordinates are its axes and these, which as symbols cannot clash with an axis's name.
const benchmarkAxis = Symbol('benchmark');
const deviceAxis = Symbol('Device');
const axisName = (axis) => axis.description ?? axis;

/** Finds the axes in names such as test_x[10-a] and BM_copy/size:1024/2. */
function splitName(name) {
  const [, test, parameters] = name.match(/^([^[]+)\[(.+)\]$/) ?? [];
  if (test) {
    const values = parameters.split(/(?<=[^-])-/);
    return {stem: test, axes: values.map((value, place) => [`parameter ${place + 1}`, value])};
  }
  const [first, ...parts] = name.split('/');
  const words = [first];
  const axes = [];
  for (const part of parts) {
    const [, label, value] = part.match(/^(?:(\w+):)?(-?\d[\d.]*)$/) ?? [];
    if (value) axes.push([label ?? `argument ${axes.length + 1}`, value]);
    else words.push(part);
  }
  return {stem: words.join('/'), axes};
}

/** Adds to a state the names and coordinates by which the page knows it. */
function annotate(state, {manySuites, manyDevices}) {
  const axes = Object.entries(state.axes);
  const device = manyDevices && state.device !== null ? [[deviceAxis, String(state.device)]] : [];
  const prefix = manySuites && state.suite !== state.benchmark ? `${state.suite} / ` : '';
  const place = axes.length > 0 ? {stem: state.benchmark, axes} : splitName(state.benchmark);
  const settings = (format) => [...device, ...axes].map(
    ([axis, value]) => `${axisName(axis)}=${format(value)}`).join(' ');

  state.title = prefix + state.benchmark;
  state.settings = settings(formatAxisValue);
  state.name = `${state.title} ${state.settings}`.trimEnd();
  state.coordinates = new Map([[benchmarkAxis, prefix + place.stem], ...device, ...place.axes]);
  state.searchText = [state.suite, state.name, settings(String), statusPhrase(state.status),
    state.reason].join('\n').toLowerCase();
  state.urgency = statusOrder.indexOf(state.status);
}

/** The states, most important first: by status, then by the size of the change. */
function rankedStates(comparison) {
  const {states} = comparison;
  const varies = (key) => distinct(states.map((state) => state[key]).filter(isPresent)).length > 1;
  const context = {manySuites: varies('suite'), manyDevices: varies('device')};
  for (const state of states) annotate(state, context);
  const size = (state) => state.status === 'same' ? 0 : Math.abs(state.delta ?? 0);
  const ranked = states.toSorted((a, b) => isSkippedOnBoth(a) - isSkippedOnBoth(b) ||
    a.urgency - b.urgency || size(b) - size(a));
  ranked.forEach((state, rank) => state.rank = rank);
  return ranked;
}

/** [status, count] for each status that occurs, most important first. */
function tally(states) {
  const groups = groupBy(states, (state) => state.status);
  return statusOrder.filter((status) => groups.has(status))
    .map((status) => [status, groups.get(status).length]);
}

const isNumeric = (text) => text.trim() !== '' && Number.isFinite(Number(text));

/** An axis's values: ascending if they are all numbers, else in the order of the states. */
function axisValues(states, axis) {
  const values = distinct(states.map((state) => state.coordinates.get(axis)).filter(isPresent));
  return values.every(isNumeric) ? values.sort((a, b) => a - b) : values;
}

const sameBenchmark = (states, selected) => states.filter(
  (state) => state.coordinates.get(benchmarkAxis) === selected.coordinates.get(benchmarkAxis));

/** The axes that vary in the selected state's benchmark: numeric and long first, Device last. */
function varyingAxes(states, selected) {
  const family = sameBenchmark(states, selected);
  return [...selected.coordinates.keys()]
    .map((axis) => ({axis, values: axisValues(family, axis)}))
    .filter(({values}) => values.length > 1)
    .sort((a, b) => (a.axis === deviceAxis) - (b.axis === deviceAxis) ||
      b.values.every(isNumeric) - a.values.every(isNumeric) || b.values.length - a.values.length)
    .map(({axis}) => axis);
}

/** The states that have the `free` axes, and differ from the selected one on no `held` axis. */
function slice(states, selected, free, held) {
  const agrees = ({coordinates}, axis) =>
    !coordinates.has(axis) || coordinates.get(axis) === selected.coordinates.get(axis);
  return states.filter((state) => free.every((axis) => state.coordinates.has(axis)) &&
    held.every((axis) => free.includes(axis) || agrees(state, axis)));
}

/** One side's `amount` ("bytes" or "elements") each second, or null. */
function rate(state, amount, side) {
  const known = state.unit === 's' && state[side] > 0 && state[amount][side] > 0;
  return known ? state[amount][side] / state[side] : null;
}

function describeState(state) {
  const values = sides.map((side) => formatValue(state[side], state.unit) || 'none').join(' → ');
  const interval = formatInterval(state.interval);
  const outcome = `${statusPhrase(state.status)} ${formatChange(state.delta)}` +
    (interval && ` (${interval})`);
  return [state.name, outcome, values].join('\n');
}
