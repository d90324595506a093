// A state's times along the revisions, with its steps. A point is [revision, seconds].

const toneOf = (step) => (step.status === 'faster' ? 'good' : step.accepted ? 'doubtful' : 'bad');

/** At least 5% of the time, so that noise does not look like a change. */
function timeDomain(points) {
  const [low, high] = points.length > 0 ? extent(points.map(([, time]) => time)) : [1, 1];
  const lacking = Math.max(0, 0.05 * low - (high - low)) / 2;
  return padded([low - lacking, high + lacking], 0.08);
}

const revisionsOf = (state) =>
  distinct([...state.points.map(([revision]) => revision), ...state.steps.map((s) => s.revision)])
    .sort((a, b) => a - b);

const lineThrough = (points, x, y) => svg('polyline', {
  class: 'line target',
  points: points.map(([at, time]) => `${x(at).toFixed(1)},${y(time).toFixed(1)}`).join(' '),
});

const stepGuides = (steps, x, [bottom, top]) => steps.map((step) => svg('line', {
  class: `guide ${toneOf(step)}`, x1: x(step.revision), x2: x(step.revision), y1: top, y2: bottom,
}));

function sparkline(state) {
  const [width, height] = [180, 24];
  const x = cellScale(revisionsOf(state), [0, width], String);
  const y = makeScale(timeDomain(state.points), [height, 0], Number);
  return svg('svg', {class: 'chart', width, height, 'aria-hidden': true},
    stepGuides(state.steps, x, [height, 0]), lineThrough(state.points, x, y));
}

/** `read` is told of the revision under the pointer, or that the arrow keys reach. */
function trendChart(state, width, nameOf, read) {
  const [height, left, bottom, top] = [260, 72, 236, 10];
  const revisions = revisionsOf(state);
  const times = new Map(state.points);
  const x = cellScale(revisions, [left, width - 8], nameOf);
  const y = unitScale(timeDomain(state.points), [bottom, top], 's');
  const labelEvery = Math.ceil(130 / x.size);
  const cursor = svg('line', {class: 'axis', y1: top, y2: bottom});
  let current;
  const moveTo = (revision) => {
    current = revision;
    for (const end of ['x1', 'x2']) cursor.setAttribute(end, x(revision));
    read(revision, times.get(revision));
  };
  moveTo(revisions.at(-1));
  const dot = (revision, tone, r) => svg('circle', {
    class: `mark ${tone}`, r, cx: x(revision), cy: times.has(revision) ? y(times.get(revision)) : top,
  });
  return svg('svg', {
    id: 'plot', class: 'chart', width, height, tabindex: 0, role: 'img',
    'aria-label': 'Time by commit. The arrow keys move along it.',
    pointermove: (event) => moveTo(cheapest(revisions, (at) => Math.abs(x(at) - event.offsetX))),
    keydown: onArrowKeys((columns) => moveTo(stepFrom(revisions, current, columns))),
  },
  y.ticks.map(({value, label}) => [
    svg('line', {class: 'grid', x1: left, x2: width, y1: y(value), y2: y(value)}),
    svg('text', {x: left - 8, y: y(value), 'text-anchor': 'end'}, label)]),
  x.ticks.filter(({value}, place) => place % labelEvery === 0 && x(value) < width - 40)
    .map(({value, label}) => svg('text', {x: x(value), y: bottom + 14, 'text-anchor': 'middle'}, label)),
  cursor, stepGuides(state.steps, x, [bottom, top]), lineThrough(state.points, x, y),
  x.size > 8 && state.points.map(([revision]) => dot(revision, 'target', 2)),
  state.steps.map((step) => dot(step.revision, `step ${toneOf(step)}`, 4.5)));
}
