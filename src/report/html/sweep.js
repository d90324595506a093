// Both sides along one axis: the judged metric, and bandwidth against the hardware's peak.

/** What there is to plot for these states. */
function sweptQuantities(states, {metric, unit}) {
  const rateOf = (amount) => (state, side) => rate(state, amount, side);
  const hasValues = ({valueOf}) =>
    states.some((state) => sides.some((side) => valueOf(state, side) !== null));
  const judged = {id: 'sweep-value', title: formatMetric(metric), unit,
    valueOf: (state, side) => state[side]};
  const rates = [
    {id: 'sweep-bandwidth', title: 'bandwidth', unit: 'B/s', valueOf: rateOf('bytes')},
    {id: 'sweep-throughput', title: 'item rate', unit: 'elem/s', valueOf: rateOf('elements')},
  ];
  return [judged, ...rates].filter(hasValues).slice(0, 2);
}

/** One line if the states share a peak, else a short one over each of the {x, y, peak} points. */
function peakGuides(peaks, frame, isShared) {
  const name = ({peak}) => `peak ${formatValue(peak, 'B/s')}`;
  if (isShared) {
    return [path('guide', across(frame.left, frame.right, peaks[0].y)),
      label(frame.right, peaks[0].y - 9, 'end', name(peaks[0]), 'strong')];
  }
  return [...groupBy(peaks, name)].map(([text, group]) => {
    const [{x, y}] = group;
    const half = textWidth(text) / 2;
    return [path('guide', group.map((at) => across(at.x - 24, at.x + 24, at.y))),
      label(clamp(x, frame.left + half, frame.right - half), y - 9, 'middle', text, 'strong')];
  });
}

function sweepFigure({id, title, unit, valueOf}, {states, axis, width, selection}) {
  const frame = makeFrame(width, 250, {left: 80, top: 14});
  const values = axisValues(states, axis);
  const x = axisScale(values, [frame.left + 24, frame.right - 24]);
  const readings = sides.flatMap((side) => states.map(
    (state) => ({state, side, value: valueOf(state, side)}))).filter(({value}) => value !== null);
  const capped = states.filter((state) => unit === 'B/s' && state.peak_bandwidth > 0);
  const y = valueScale(
    [...readings.map(({value}) => value), ...capped.map((state) => state.peak_bandwidth)],
    [frame.bottom, frame.top], unit, capped.length === 0);
  const peaks = capped.map(({coordinates, peak_bandwidth: peak}) =>
    ({peak, x: x(coordinates.get(axis)), y: y(peak)}));
  const sharesPeak = distinct(peaks.map(({peak}) => peak)).length === 1;
  const points = readings
    .map((one) => ({...one, x: x(one.state.coordinates.get(axis)), y: y(one.value)}))
    .sort((a, b) => a.x - b.x);
  const selectedX = x(selection.get().coordinates.get(axis));
  const distance = (sideways) => Math.abs(sideways);

  return figure([title, y.logarithmic && html('span', {class: 'caption'}, ' log scale')],
    legend(sideTags()),
    chart(frame, {'aria-label': title, ...selecting({id, points, selection, distance})},
      path('highlight', box(selectedX - 10, frame.top, selectedX + 10, frame.bottom)),
      leftAxis(frame, y),
      bottomAxis(frame, x, {title: axisName(axis), grid: false}),
      peakGuides(peaks, frame, sharesPeak),
      sideLines((side) => points.filter((one) => one.side === side), axis !== deviceAxis)));
}

function mountSweep({comparison, selection, pageWidth}) {
  const panel = byId('sweep');
  const chosenAxis = observable(null);
  keepDrawn([selection, pageWidth, chosenAxis], () => {
    const selected = selection.get();
    const choices = varyingAxes(comparison.states, selected);
    if (choices.length === 0) return refill(panel, caption('No axis of this benchmark varies.'));

    const axis = choices.includes(chosenAxis.get()) ? chosenAxis.get() : choices[0];
    const states = slice(comparison.states, selected, [axis], [...selected.coordinates.keys()]);
    const quantities = sweptQuantities(states, selected);
    const [leastWidth, gap] = [330, 32];  // as in the style of .columns
    const perRow = panel.clientWidth >= 2 * leastWidth + gap ? quantities.length : 1;
    const width = Math.floor((panel.clientWidth + gap) / perRow) - gap;
    refill(panel,
      html('div', {class: 'controls'}, html('h3', {}, 'Both sides'), axisPicker(
        {id: 'sweep-axis', label: 'by', choices, current: axis, choose: chosenAxis.set})),
      html('div', {class: 'columns'},
        quantities.map((quantity) => sweepFigure(quantity, {states, axis, width, selection}))),
      caption(heldPhrase(selected, choices.filter((other) => other !== axis)),
        quantities.length === 0 && 'Nothing was measured along this axis.'));
  });
}
