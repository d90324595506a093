// What --explain found: the line that says what differs, and each kernel on each side.

function formatDimensions([x, y, z]) {
  return (z > 1 ? [x, y, z] : y > 1 ? [x, y] : [x]).join('×');
}

const workColumns = [
  ['launches', (one) => withoutZeros(one.launches, 6)],
  ['time', (one) => formatValue(one.seconds, 's')],
  ['size', (one) => formatValue(one.bytes, 'B')],
  ['grid', (one) => one.grid && formatDimensions(one.grid)],
  ['block', (one) => one.block && formatDimensions(one.block)],
  ['registers', (one) => one.grid && String(one.registers)],
  ['static shared', (one) => formatValue(one.static_shared_bytes, 'B')],
  ['dynamic shared', (one) => formatValue(one.dynamic_shared_bytes, 'B')],
  ['local', (one) => one.grid && (formatValue(one.local_bytes, 'B') || '?')],
];

/** A row for each side and shape of one kernel, with what only the target has in bold. */
function workRows(work, columns) {
  const names = distinct(sides.flatMap((side) => work[side].map((one) => one.name)));
  const launches = sides.flatMap((side) =>
    (work[side].length > 0 ? work[side] : [{launches: 0}]).map((one) => [side, one]));
  const title = html('td', {class: 'work', rowspan: launches.length}, html('details', {},
    html('summary', {}, breakable(work.label)), names.map((name) => html('code', {}, name))));
  return launches.map(([side, one], place) => html('tr', {}, place === 0 && title,
    html('td', {}, side),
    columns.map(([heading, describe]) => {
      const text = describe(one);
      const isNew = side === 'target' && heading !== 'time' &&
        !work.base.some((other) => describe(other) === text);
      return html('td', {class: 'number'}, isNew ? html('strong', {}, text) : text);
    })));
}

function workTable(work) {
  const all = work.flatMap((pair) => sides.flatMap((side) => pair[side]));
  const columns = workColumns.filter(([, describe]) => all.some(describe));
  return html('div', {class: 'scroller work-table', tabindex: 0}, html('table', {},
    html('tr', {}, html('th', {}, 'work'), html('th', {}, 'side'),
      columns.map(([heading]) => html('th', {class: 'number'}, heading))),
    work.map((pair) => workRows(pair, columns))));
}

function drawExplanations(ranked) {
  const explained = ranked.filter((state) => state.explanation);
  byId('explanations').hidden = explained.length === 0;
  if (explained.length === 0) return;
  refill(byId('explanations'), html('h2', {}, 'What differs'),
    explained.map((state) => html('div', {class: 'part'},
      html('p', {}, html('strong', {}, state.name), ' ', tonedChange(state), ': ',
        html('span', {class: 'cause'}, state.explanation.summary)),
      state.explanation.work.length > 0 && workTable(state.explanation.work))),
    caption('Launches and times are for one call, traced after the race. Shared memory is for a ' +
      'block. Local memory, which holds spills and the stack, is for a thread.'));
}
