// Both sides' samples of one state, each in a lane of its own.

const laneHeight = 54;

/** Fewer values than this are the samples themselves, and too few to have a shape. */
const leastForDensity = 20;

function quantile(quantiles, share) {
  const place = share * (quantiles.length - 1);
  const below = quantiles[Math.floor(place)];
  return below + (quantiles[Math.ceil(place)] - below) * (place % 1);
}

/** What is known of a side: quantiles, a few samples, or a value and deviation. Else null. */
function laneOf(state, side) {
  const quantiles = state.distribution[side];
  if (quantiles.length === 0) {
    const middle = state[side];
    const deviation = Math.abs(middle * state.noise[side]);
    const spread = [middle - deviation, middle + deviation];
    return middle === null ? null : {side, quantiles, middle, spread, span: spread};
  }
  if (quantiles.length < leastForDensity) {
    const middle = quantile(quantiles, 0.5);
    return {side, quantiles, isFew: true, middle, span: extent(quantiles)};
  }
  // One stray sample would squeeze all the others into a line.
  const [low, high] = padded([0.05, 0.95].map((share) => quantile(quantiles, share)), 1);
  return {
    side,
    quantiles,
    middle: quantile(quantiles, 0.5),
    spread: [0.25, 0.75].map((share) => quantile(quantiles, share)),
    span: [Math.max(low, quantiles[0]), Math.min(high, quantiles.at(-1))],
  };
}

/** The outline of a Gaussian kernel density, from the quantiles' positions in pixels. */
function densityOutline(positions, {left, right}, baseline) {
  const quartileWidth = quantile(positions, 0.75) - quantile(positions, 0.25);
  const bandwidth = Math.max(2, quartileWidth / 4);
  const start = Math.max(left, positions[0] - 3 * bandwidth);
  const end = Math.min(right, positions.at(-1) + 3 * bandwidth);
  const curve = Array.from({length: Math.ceil(end - start) + 1}, (_, step) => ({
    x: start + step,
    density: positions.reduce(
      (sum, at) => sum + Math.exp(-(((start + step - at) / bandwidth) ** 2) / 2), 0),
  }));
  const [, peak] = extent(curve.map(({density}) => density));
  const top = curve.map(({x, density}) => ({x, y: baseline - density / peak * (laneHeight - 22)}));
  return `${polyline([{x: start, y: baseline}, ...top, {x: end, y: baseline}])}z`;
}

/** A dot for each position. Those that would hide each other are stacked around the row. */
function sampleDots(side, positions, row) {
  const size = 7;
  const stacks = [...groupBy(positions, (at) => Math.round(at / size)).values()];
  return marks({...sideStyles[side], shape: 'circle'}, stacks.flatMap((stack) => {
    const step = Math.min(size, (laneHeight - 14) / stack.length);
    return stack.map((x, place) => ({x, y: row + (place - (stack.length - 1) / 2) * step}));
  }), size / 2);
}

function drawLane({side, quantiles, isFew, middle, spread}, frame, x) {
  const baseline = frame.top + (sides.indexOf(side) + 1) * laneHeight - 18;
  const name = label(0, baseline - 9, 'start', side, 'strong');
  if (isFew) return [name, sampleDots(side, quantiles.map(x), baseline - 9)];
  const row = quantiles.length > 0 ? baseline + 8 : baseline - 9;
  return [
    name,
    quantiles.length > 0 && path(`area ${side}`, densityOutline(quantiles.map(x), frame, baseline)),
    path(`line ${side} solid`, across(...spread.map(x), row)),
    marks(sideStyles[side], [{x: x(middle), y: row}]),
  ];
}

function distributionCaption(lanes, isBrokenAxis, unit) {
  const sampled = lanes.filter(({quantiles}) => quantiles.length >= leastForDensity);
  const unsampled = lanes.filter(({quantiles}) => quantiles.length === 0).map(({side}) => side);
  const few = lanes.filter(({isFew}) => isFew)
    .map(({side, quantiles}) => `${quantiles.length} on ${side}`);
  const unbroken = (value) => formatValue(value, unit).replace(' ', '\u00a0');
  const ranges = sampled.map(({side, quantiles}) =>
    `${unbroken(quantiles[0])} to ${unbroken(quantiles.at(-1))} on ${side}`);
  return caption(
    sampled.length > 0 && `Marks are medians and quartiles. Samples span ${ranges.join(', ')}. `,
    few.length > 0 && `Each dot is a sample: ${few.join(', ')}, too few for a curve. `,
    unsampled.length > 0 && `No samples were saved for ${unsampled.join(' or ')}: this is only ` +
      'the value, with one deviation either way if that is known. ',
    isBrokenAxis && 'The axis is broken between the sides.');
}

function distributionsFigure(state, width) {
  const lanes = sides.map((side) => laneOf(state, side)).filter(isPresent)
    .sort((a, b) => a.middle - b.middle);
  if (lanes.length === 0) return null;
  const frame = makeFrame(width, 2 * laneHeight + 28, {left: 46, top: 4, bottom: 24});
  const whole = extent(lanes.flatMap(({span}) => span));
  const widest = Math.max(...lanes.map(({span}) => span[1] - span[0]));
  // On one scale, two narrow distributions that lie far apart would be two bare spikes.
  const isBrokenAxis = widest > 0 && whole[1] - whole[0] > 5 * widest &&
    lanes.every(({quantiles}) => quantiles.length > 0);
  // Both parts of a broken axis have one scale, so that the sides' widths can be compared.
  const widened = ([low, high]) => [-widest, widest].map((offset) => (low + high + offset) / 2);
  const middle = (frame.left + frame.right) / 2;
  const panes = !isBrokenAxis ? [{area: frame, span: whole, shown: lanes}] :
    [{...frame, right: middle - 20}, {...frame, left: middle + 20}].map(
      (area, place) => ({area, span: widened(lanes[place].span), shown: [lanes[place]]}));

  const layers = panes.map(({area, span, shown}) => {
    const x = unitScale(padded(span, 0.12), [area.left, area.right], state.unit, 70);
    return [bottomAxis(area, x), shown.map((lane) => drawLane(lane, area, x))];
  });
  const title = `Distribution of ${formatMetric(state.metric)}`;
  return figure(title, null,
    chart(frame, {id: 'distributions', 'aria-label': title}, layers,
      isBrokenAxis && label(middle, frame.bottom, 'middle', '//')),
    distributionCaption(lanes, isBrokenAxis, state.unit));
}
