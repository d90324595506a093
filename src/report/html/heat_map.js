// The change over two axes. The benchmark counts as an axis, so one real axis is enough.

/** A change is shaded one step deeper for each of these sizes that it reaches. */
const depthSteps = [0, 0.03, 0.1, 0.3];

function cellClasses(state) {
  const depth = isChange(state) ?
    depthSteps.filter((step) => Math.abs(state.delta) >= step).length : 0;
  return `cell ${statusStyles.get(state.status).tone} depth-${depth}`;
}

function heatLegend() {
  const ramp = (status) => html('span', {class: 'tag'}, statusTag(status), depthSteps.map(
    (_, step) => swatchTag(`cell ${statusStyles.get(status).tone} depth-${step + 1}`)));
  return legend(ramp('slower'), ramp('faster'), statusTag('unresolved'),
    `deeper from ${depthSteps.slice(1).map(formatPercent).join(', ')}`);
}

/** Takes at most one state for each cell. */
function heatChart(states, [columnAxis, rowAxis], panelWidth, selection) {
  const [columns, rows] = [axisValues(states, columnAxis), axisValues(states, rowAxis)];
  const names = widestText([axisName(rowAxis), ...rows.map(formatAxisValue)]);
  const left = Math.min(names + 10, panelWidth * 0.3);
  const frame = makeFrame(Math.min(panelWidth, left + columns.length * 220),
    60 + Math.min(rows.length * 30, 540), {left, right: 0, top: 20});
  const x = cellScale(columns, [frame.left, frame.right]);
  const y = cellScale(rows, [frame.top, frame.bottom]);
  const positionOf = ({coordinates}) =>
    ({x: x(coordinates.get(columnAxis)), y: y(coordinates.get(rowAxis))});
  const points = states.map((state) => ({state, ...positionOf(state)}));
  const [halfWidth, halfHeight] =
    [x, y].map(({size}) => size > 10 ? size / 2 - 1 : Math.max(size / 2, 0.5));
  const cellBox = (at) =>
    box(at.x - halfWidth, at.y - halfHeight, at.x + halfWidth, at.y + halfHeight);
  const hasText = x.size >= 56 && y.size >= 16;
  const markOffset = hasText ? 9 - halfWidth : 0;
  const marked = points.filter(({state}) => state.status !== 'same')
    .map((at) => ({...at, x: at.x + markOffset}));
  const markRadius = clamp(Math.min(halfWidth, halfHeight) - 1, 1, 3);
  const cellLabel = ({state, x: middle, y: row}) => {
    const text = formatChange(state.delta) || statusPhrase(state.status);
    const width = textWidth(text);
    const end = middle + Math.min(halfWidth - 3, Math.max(24, width / 2));
    return end - width > middle + markOffset && label(end, row, 'end', text, 'strong');
  };

  const here = positionOf(selection.get());
  const step = (sideways, down) => cheapest(points, (at) => {
    const ahead = (at.x - here.x) * sideways + (at.y - here.y) * down;
    return ahead > 0 && (sideways ? at.y === here.y : at.x === here.x) ? ahead : Infinity;
  })?.state ?? selection.get();

  return chart(frame,
    {'aria-label': 'Heat map', ...selecting({id: 'heat-map', points, selection, step})},
    [...groupBy(points, ({state}) => cellClasses(state))].map(
      ([classes, cells]) => path(classes, cells.map(cellBox))),
    statusLayers(marked).map(
      ([style, layer]) => marks({...style, tone: 'on-cell'}, layer, markRadius)),
    hasText && points.map(cellLabel),
    leftAxis(frame, y, {grid: false}),
    label(frame.left - 7, 8, 'end', shortened(axisName(rowAxis), frame.left - 7), 'strong'),
    bottomAxis(frame, x, {title: axisName(columnAxis), grid: false}),
    path('outline', cellBox(here)));
}

function mountHeatMap({comparison, selection, pageWidth}) {
  const panel = byId('heat');
  const chosenAxes = observable([]);
  const holdsOthers = observable(true);
  keepDrawn([selection, pageWidth, chosenAxes, holdsOthers], () => {
    const selected = selection.get();
    const varying = varyingAxes(comparison.states, selected);
    panel.hidden = varying.length === 0;
    if (panel.hidden) return;

    const choices = [...varying, benchmarkAxis];
    const usable = chosenAxes.get().filter((axis) => choices.includes(axis));
    const axes = distinct([...usable, ...choices]).slice(0, 2);
    const others = varying.filter((axis) => !axes.includes(axis));
    const held = holdsOthers.get() ? [...selected.coordinates.keys()] : [benchmarkAxis];
    const states = slice(comparison.states, selected, axes, held);
    const cells = groupBy(states,
      ({coordinates}) => JSON.stringify(axes.map((axis) => coordinates.get(axis))));
    const leaders = [...cells.values()].map((cell) => cheapest(cell, (state) => state.rank));
    // Choosing the axis that the other menu has swaps the two.
    const pickers = ['columns', 'rows'].map((name, place) => axisPicker({
      id: `heat-${name}`, label: name, choices, current: axes[place],
      choose: (axis) =>
        chosenAxes.set(axes.includes(axis) ? axes.toReversed() : axes.with(place, axis)),
    }));
    refill(panel,
      html('div', {class: 'card-head'},
        html('div', {class: 'controls'}, html('h3', {}, 'Change'), pickers,
          others.length > 0 && picker({id: 'heat-others', label: 'other axes',
            choices: [true, false], current: holdsOthers.get(), choose: holdsOthers.set,
            describe: (holds) => holds ? 'as selected' : 'any value'})),
        heatLegend()),
      heatChart(leaders, axes, panel.clientWidth, selection),
      caption(holdsOthers.get() && heldPhrase(selected, others),
        leaders.length < states.length && 'A cell shows the most important of its states.'));
  });
}
