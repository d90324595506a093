// The table of states. Only one page of rows is in the document at a time.

const rowsPerPage = 25;

const stateName = (state) => [html('span', {}, breakable(state.title)),
  html('span', {class: 'quiet'}, breakable(` ${state.settings}`))];

const tonedChange = (state) => html('span',
  {class: isChange(state) && `change toned ${statusStyles.get(state.status).tone}`},
  formatChange(state.delta));

const valueColumn = (side) => ({
  heading: side,
  classes: `number ${side}-value`,
  key: (state) => state[side],
  cell: (state) => formatValue(state[side], state.unit),
});

const tableColumns = [
  {heading: 'status', key: (state) => state.rank, cell: (state) => statusTag(state.status)},
  {
    heading: 'state',
    classes: 'state',
    // Padding makes text order numeric order, and is far quicker than a collator.
    key: (state) => state.nameKey ??= [state.title, ...state.coordinates.values()].join('\n')
      .toLowerCase().replace(/(?<![.\d])\d+/g, (digits) => digits.padStart(20, '0')),
    cell: (state) => [stateName(state), state.delta === null && caption(state.reason),
      state.accepted && html('span', {class: 'quiet'}, ' (accepted)'),
      state.implausible && html('span', {class: 'toned doubtful'}, ' (implausible)')],
  },
  ...sides.map(valueColumn),
  {
    heading: 'change',
    classes: 'number',
    largestFirst: true,
    key: (state) => state.delta,
    cell: tonedChange,
  },
  {
    heading: 'interval',
    classes: 'number interval quiet',
    largestFirst: true,
    key: ({interval}) => interval && interval[1] - interval[0],
    cell: (state) => formatInterval(state.interval),
  },
];

/** States with no value come last in either direction. */
function sortedBy(states, {key}, descending) {
  const keyed = states.map((state) => ({state, value: key(state)}));
  const order = (a, b) => (a.value > b.value) - (a.value < b.value);
  return [
    ...keyed.filter(({value}) => value !== null).sort(descending ? (a, b) => order(b, a) : order),
    ...keyed.filter(({value}) => value === null),
  ].map(({state}) => state);
}

function mountTable({comparison: {hide_below: hideBelow}, ranked, matching, selection}) {
  let sorting = {column: tableColumns[0], descending: false};
  let hidesSmall = true;
  let rows = [];
  let page = 0;

  const movedLittle = ({delta}) => delta !== null && Math.abs(delta) < hideBelow;
  const isSmall = (state) =>
    [state, ...state.others].every(movedLittle) && !isBroken(state) && !state.implausible;

  function heading(column) {
    const isSorted = column === sorting.column;
    const click = () => {
      sorting = {column, descending: isSorted ? !sorting.descending : column.largestFirst};
      arrange();
    };
    const direction = isSorted && (sorting.descending ? 'descending' : 'ascending');
    return html('th', {class: column.classes, scope: 'col', 'aria-sort': direction},
      html('button', {id: `sort-${column.heading}`, click}, column.heading));
  }

  // The table is one stop for the Tab key; the arrow keys move within it.
  function row(state, isTabStop) {
    const open = () => {
      selection.set(state);
      byId('current-row').focus({preventScroll: true});
      byId('detail').scrollIntoView({block: 'nearest'});
    };
    const keydown = (event) => {
      if (event.key === 'Enter') open();
      if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
      onArrowKeys((_, step) => selection.set(stepFrom(rows, state, step)))(event);
      byId('current-row').scrollIntoView({block: 'nearest'});
    };
    const attributes = {
      ...isTabStop && {id: 'current-row', tabindex: 0},
      'aria-current': state === selection.get() && 'true',
      click: open,
      keydown,
    };
    return html('tr', attributes,
      tableColumns.map(({classes, cell}) => html('td', {class: classes}, cell(state))));
  }

  function pageButton(name, wanted) {
    const exists = wanted >= 0 && wanted * rowsPerPage < rows.length;
    const click = () => exists && draw(wanted);
    return html('button', {id: `${name}-page`, 'aria-disabled': String(!exists), click},
      capitalised(name));
  }

  function draw(wantedPage) {
    page = wantedPage;
    const first = page * rowsPerPage;
    const shown = rows.slice(first, first + rowsPerPage);
    const tabStop = stepFrom(shown, selection.get(), 0);
    const isPaged = rows.length > rowsPerPage;
    const range = `${formatCount(first + 1)}–${formatCount(first + shown.length)} of `;
    refill(byId('table'),
      html('thead', {}, html('tr', {}, tableColumns.map(heading))),
      html('tbody', {}, shown.map((state) => row(state, state === tabStop))));
    refill(byId('pager'),
      html('span', {id: 'row-count'}, isPaged && range, counted(rows.length, 'state')),
      isPaged && [pageButton('previous', page - 1), pageButton('next', page + 1)]);
  }

  function arrange() {
    const listed = matching.get().filter((state) => !(hidesSmall && isSmall(state)));
    rows = sortedBy(listed, sorting.column, sorting.descending);
    draw(0);
  }

  const smallCount = ranked.filter(isSmall).length;
  if (smallCount > 0) {
    const change = (event) => {
      hidesSmall = event.target.checked;
      arrange();
    };
    refill(byId('small-changes'), html('label', {class: 'quiet'},
      html('input', {id: 'hide-small', type: 'checkbox', checked: true, change}),
      ` Hide ${counted(smallCount, 'state')} that changed by under ${formatPercent(hideBelow)}`));
  }
  keepDrawn([matching], arrange);
  selection.watch(() => {
    const place = rows.indexOf(selection.get());
    draw(place < 0 ? page : Math.floor(place / rowsPerPage));
  });
}
