// The selected state: its figures, its samples, and its rounds or repeats in order.

function figuresTable(id, heading, rows) {
  const cells = (kind, [first, ...numbers]) => html('tr', {}, html(kind, {}, breakable(first)),
    numbers.map((number) => html(kind, {class: 'number'}, number)));
  const known = rows.filter(([, ...numbers]) => numbers.some(Boolean));
  return known.length > 0 && html('table', {id, class: 'figures'},
    cells('th', heading), known.map((row) => cells('td', row)));
}

function sideFigures(state) {
  const {unit, peak_bandwidth: peak} = state;
  const row = (name, describe) => [name, ...sides.map(describe)];
  const bandwidth = (side) => rate(state, 'bytes', side);
  const unlessInOthers = (metric, describe) => row(formatMetric(metric),
    (side) => !state.others.some((other) => other.metric === metric) && describe(side));
  return figuresTable('figures', ['', ...sides], [
    row(formatMetric(state.metric), (side) => formatValue(state[side], unit)),
    row('noise', (side) => formatPercent(state.noise[side])),
    row('slowest 3% start at', (side) => formatValue(state.tail?.[side], unit)),
    unlessInOthers('item_rate', (side) => formatValue(rate(state, 'elements', side), 'elem/s')),
    unlessInOthers('byte_rate', (side) => formatValue(bandwidth(side), 'B/s')),
    row(`of the peak, ${formatValue(peak, 'B/s')}`,
      (side) => peak && bandwidth(side) && formatPercent(bandwidth(side) / peak)),
    row(`ran on ${state.gpu?.name}`, () => state.gpu && `GPU ${state.gpu.index}`),
  ]);
}

function otherMetrics({others}) {
  return figuresTable('others', ['also moved', ...sides, 'change'], others.map((other) => {
    const isBetter = (other.target > other.base) === (other.better === 'higher');
    return [
      formatMetric(other.metric),
      ...sides.map((side) => formatValue(other[side], other.unit)),
      [formatChange(other.delta), other.better !== 'unknown' && html('span',
        {class: `toned ${isBetter ? 'good' : 'bad'}`}, isBetter ? ' better' : ' worse')],
    ];
  }));
}

/** The frame and scales of a chart of `count` things in order. */
function sequenceAxes({width, count, title, values, scaleOf}) {
  const frame = makeFrame(width, 148);
  const numbers = Array.from({length: count}, (_, place) => place + 1);
  const x = cellScale(numbers, [frame.left, frame.right], String);
  const y = scaleOf(padded(extent(values), 0.12), [frame.bottom, frame.top]);
  const axes = [leftAxis(frame, y), bottomAxis(frame, x, {title, grid: false})];
  return {frame, axes, y, at: (value, place) => ({x: x(place + 1), y: y(value)})};
}

function roundsFigure({observations, threshold, delta}, width) {
  if (observations.length === 0) return null;
  const changes = observations.map((round) => Math.expm1(round.log_ratio));
  const {frame, axes, y, at} = sequenceAxes({width, count: changes.length, title: 'round',
    values: [...changes, -threshold, threshold],
    scaleOf: (domain, range) => linearScale(domain, range, formatChangeTick, 30)});
  const points = changes.map(at);
  const ledBy = (side) => points.filter((_, place) => observations[place].lead === side);
  const key = legend(sides.map((side) => markTag(sideStyles[side], `${side} led`)));
  return figure('Change in each round', key,
    chart(frame, {id: 'rounds', 'aria-label': `Rounds: ${changes.map(formatChange).join(', ')}`},
      axes,
      path('band', box(frame.left, y(threshold), frame.right, y(-threshold))),
      path('axis', across(frame.left, frame.right, y(0))),
      delta !== null && path('guide', across(frame.left, frame.right, y(delta))),
      sides.map((side) => marks(sideStyles[side], ledBy(side), 3.5))),
    caption(`The band is this state's threshold, ±${formatPercent(threshold)}.`));
}

function repeatsFigure({repeats, unit, metric}, width) {
  const count = Math.max(repeats.base.length, repeats.target.length);
  if (count < 2) return null;
  const {frame, axes, at} = sequenceAxes({width, count, title: 'repeat',
    values: [...repeats.base, ...repeats.target],
    scaleOf: (domain, range) => unitScale(domain, range, unit, 30)});
  const title = `Each repeat's ${formatMetric(metric)}`;
  return figure(title, legend(sideTags()), chart(frame, {id: 'repeats', 'aria-label': title},
    axes, sideLines((side) => repeats[side].map(at))));
}

function mountDetail({selection, pageWidth}) {
  keepDrawn([selection, pageWidth], () => {
    const state = selection.get();
    const plots = html('div', {class: 'part'});
    refill(byId('detail'),
      html('h2', {}, stateName(state)),
      html('div', {class: 'headline'},
        state.delta !== null && html('strong', {}, tonedChange(state)),
        statusTag(state.status),
        html('span', {class: 'quiet'}, formatInterval(state.interval))),
      state.reason && html('p', {id: 'reason'}, state.reason),
      state.implausible && alertBox('Implausible',
        'the target moves more bytes a second than the hardware can. Check that it does the work.'),
      sideFigures(state),
      otherMetrics(state),
      plots);
    const width = byId('detail').firstChild.clientWidth;
    refill(plots, [distributionsFigure, roundsFigure, repeatsFigure].map(
      (draw) => draw(state, width)));
  });
}
