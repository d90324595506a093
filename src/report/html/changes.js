// Every change with its interval: a row for each state, from the worst to the best.

const mostNamedRows = 40;

const harm = (state) => state.better === 'higher' ? -state.delta : state.delta;

/** The value of `key` that all the states have, or null. */
const common = (states, key) =>
  states.every((state) => state[key] === states[0][key]) ? states[0][key] : null;

function changeAxisTitle(states) {
  const [title, metric, better] = ['title', 'metric', 'better'].map((key) => common(states, key));
  return [title && `${title}:`, 'change', metric && `in ${formatMetric(metric)}`,
    better && `(${better} is better)`].filter(Boolean).join(' ');
}

/** Equal rows, except that a few changes among thousands of states get the room to be seen. */
function rowPositions(states, {top, bottom}, inset) {
  const height = bottom - top - 2 * inset;
  const changes = states.filter(isChange).length;
  const changeRow = Math.max(height / states.length, Math.min(6, height / 2 / changes));
  const otherRow = (height - changes * changeRow) / (states.length - changes);
  let edge = top + inset;
  return states.map((state) => {
    const size = isChange(state) ? changeRow : otherRow;
    edge += size;
    return edge - size / 2;
  });
}

/** The one band for rows too thin to have their own, or null if none is true of them all. */
const sharedBand = (states, {kind, threshold}) =>
  kind === 'race' ? threshold : common(states, 'threshold');

/** Returns the chart, and a function that shows the selected state in it. */
function changesChart(states, width, comparison, selection) {
  const named = states.length <= mostNamedRows;
  const isOneBenchmark = common(states, 'title') !== null;
  const rowName = (state) => (isOneBenchmark && state.settings) || state.name;
  const names = named ? widestText(states.map(rowName)) + 14 : 0;
  const margins = {left: Math.min(names, width * 0.42), right: named ? 58 : 0};
  const rowHeight = clamp(440 / states.length, 16, 26);
  const frame = makeFrame(width, 48 + (named ? states.length * rowHeight : 380), margins);
  const x = changeScale(states.flatMap((state) => [state.delta, ...state.interval ?? []]),
    [frame.left, frame.right], comparison.threshold);
  const rows = rowPositions(states, frame, named ? 0 : 6);
  const points = states.map((state, place) => ({state, x: x(state.delta), y: rows[place]}));
  const inFrame = (change) => clamp(x(change), frame.left, frame.right);
  const band = (size, top, bottom) => box(inFrame(-size), top, inFrame(size), bottom);
  const shared = sharedBand(states, comparison);
  const rowEdges = (at) => [at.y - rowHeight / 2, at.y + rowHeight / 2];
  const whiskers = (layer) => layer.filter(({state}) => state.interval).map(
    ({state, y: row}) => across(...state.interval.map(x), named ? row : Math.round(row)));

  const highlight = path(named ? 'highlight' : 'outline');
  const distance = named ? (_, down) => Math.abs(down) : Math.hypot;
  const drawing = chart(frame,
    {'aria-label': 'Every change', ...selecting({id: 'changes-plot', points, selection, distance})},
    named && highlight,
    bottomAxis(frame, x, {title: changeAxisTitle(states)}),
    named ? path('band', points.map((at) => band(at.state.threshold, ...rowEdges(at)))) :
      shared !== null && path('band', band(shared, frame.top, frame.bottom)),
    path('axis', upright(x(0), frame.top, frame.bottom)),
    statusLayers(points).map(([style, layer]) =>
      [path(`whisker ${style.tone}`, whiskers(layer)), marks(style, layer, named ? 4 : 2.5)]),
    named ? points.map(({state, y: row}) => {
      const classes = state.status !== 'same' && 'strong';
      return [label(6, row, 'start', shortened(rowName(state), frame.left - 12), classes),
        label(width - 6, row, 'end', formatChange(state.delta), classes)];
    }) : highlight);

  function show(selected) {
    const at = points.find(({state}) => state === selected);
    if (!at) return highlight.removeAttribute('d');
    const [top, bottom] = rowEdges(at);
    highlight.setAttribute('d',
      named ? box(0, top, width, bottom) : `M${point(at.x, at.y)}${shapes.circle(9)}`);
  }
  show(selection.get());
  return {drawing, show};
}

function bandPhrase(states, comparison) {
  const isRace = comparison.kind === 'race';
  const meaning = 'the change under which a state can be “same”';
  if (states.length <= mostNamedRows) {
    return `The band is ${isRace ? "each state's threshold" : meaning}.`;
  }
  const advice = `Filter to ${mostNamedRows} or fewer states to see each one's name`;
  const shared = sharedBand(states, comparison);
  if (shared === null) return `${advice}, and ${meaning}.`;
  const size = `±${formatPercent(shared)}`;
  return isRace ? `The band is the ${size} threshold. ${advice} and own threshold.` :
    `The band, ${size}, is ${meaning}. ${advice}.`;
}

function mountChanges({comparison, matching, selection, pageWidth}) {
  const panel = byId('changes');
  let plot;
  selection.watch(() => plot?.show(selection.get()));
  keepDrawn([matching, pageWidth], () => {
    const states = matching.get().filter((state) => state.delta !== null)
      .sort((a, b) => harm(b) - harm(a));
    const without = matching.get().length - states.length;
    plot = states.length > 0 ?
      changesChart(states, panel.clientWidth, comparison, selection) : null;
    refill(panel, html('figure', {}, plot?.drawing, caption(
      plot && `${counted(states.length, 'state')}, worst first, on a scale that compresses large ` +
        `changes. Lines are intervals. ${bandPhrase(states, comparison)} `,
      without > 0 && `Only in the table: ${counted(without, 'state')} with no change to plot.`,
      matching.get().length === 0 && 'No state matches.')));
  });
}
