// The chosen state's chart, over a paged list of a series' states.

const {revisions, series} = JSON.parse(byId('data').textContent);
const pageSize = 25;

function revisionName(position) {
  const {sha, label, uncommitted_hash: edits, pull_request: pull} = revisions[position];
  if (!sha) return label ?? '';
  return sha.slice(0, 10) + (pull ? ` (PR ${pull})` : edits ? ' + edits' : '');
}

const seriesName = (one) => [
  one.gpu ?? one.cpu ?? 'Unknown machine',
  one.driver_version && `, driver ${one.driver_version}`,
  one.cuda_version && ` (CUDA ${one.cuda_version})`,
  one.toolkit && `, toolkit ${one.toolkit}`].filter(Boolean).join('');

/** Without the marks that would reverse the text after them. */
const stateName = ({suite, benchmark, axes}) => [
  suite === benchmark ? benchmark : `${suite} / ${benchmark}`,
  ...Object.entries(axes).map(([name, value]) => `${name}=${formatAxisValue(value)}`),
].join(' ').replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ');

const stepPhrase = (step) => [
  html('strong', {class: `toned ${toneOf(step)}`},
    `${formatChange(step.delta)} ${step.status.replace('_', ' ')}`.trim()),
  `${step.accepted ? ' (accepted)' : ''} at ${revisionName(step.revision)}`];

const recency = (state) => state.steps.at(-1)?.revision ?? -1;
for (const {states} of series) {
  for (const state of states) state.name = stateName(state);
  states.sort((a, b) => recency(b) - recency(a));
}

const lastMeasured = (one) => extent(one.states.map((state) => state.points.at(-1)?.[0] ?? 0))[1];
const shown = observable(cheapest(series, (one) => -lastMeasured(one)));
const chosen = observable(shown.get().states[0]);
const query = observable('');
const page = observable(0);

function drawChosen() {
  const state = chosen.get();
  refill(byId('name'), state.name);
  const read = (revision, time) => refill(byId('reading'),
    `${revisionName(revision)}, first raced ${revisions[revision].first_raced_at ?? 'undated'}: `,
    time ? `${formatValue(time, 's')} of ${formatMetric(state.metric)}` : 'not measured');
  refill(byId('chart'), trendChart(state, byId('chart').clientWidth, revisionName, read));
  refill(byId('steps'), state.steps.toReversed().map(
    (step) => html('li', {}, stepPhrase(step), `, since ${revisionName(step.base)}`)));
}

function stateRow(state, place) {
  const choose = () => {
    chosen.set(state);
    scrollTo(0, 0);
  };
  const keydown = (event) => event.key === 'Enter' && choose();
  const current = state === chosen.get();
  return html('tr', {id: `row-${place}`, tabindex: 0, 'aria-current': current, click: choose, keydown},
    html('td', {class: 'state'}, breakable(state.name)),
    html('td', {}, sparkline(state)),
    html('td', {class: 'number'}, formatValue(state.points.at(-1)?.[1], 's')),
    html('td', {class: 'number'}, String(state.steps.length)),
    html('td', {}, state.steps.length > 0 && stepPhrase(state.steps.at(-1))));
}

function drawList() {
  const words = query.get().toLowerCase().split(/\s+/);
  const matching = shown.get().states.filter(
    (state) => words.every((word) => state.name.toLowerCase().includes(word)));
  const pages = Math.ceil(matching.length / pageSize);
  const turn = (id, label, to) => html('button', {
    id, type: 'button', 'aria-disabled': String(to < 0 || to >= pages),
    click: () => page.set(clamp(to, 0, pages - 1)),
  }, label);
  refill(byId('count'), counted(matching.length, 'state'));
  refill(byId('pager'), pages > 1 && [
    turn('previous', 'Previous', page.get() - 1), html('span', {}, `${page.get() + 1} of ${pages}`),
    turn('next', 'Next', page.get() + 1)]);
  const heading = (text, kind) => html('th', {class: kind}, text);
  refill(byId('table'),
    html('thead', {}, html('tr', {}, heading('State'), heading('Trend'),
      heading('Latest', 'number'), heading('Steps', 'number'), heading('Last step'))),
    html('tbody', {}, matching.slice(page.get() * pageSize, (page.get() + 1) * pageSize).map(stateRow)));
}

refill(byId('series'), series.map(
  (one) => html('option', {selected: one === shown.get()}, seriesName(one))));
byId('series').addEventListener('change', (event) => {
  const {states} = series[event.target.selectedIndex];
  page.set(0);
  chosen.set(states.find((state) => state.name === chosen.get().name) ?? states[0]);
  shown.set(series[event.target.selectedIndex]);
});
byId('search').addEventListener('input', (event) => {
  page.set(0);
  query.set(event.target.value);
});
addEventListener('resize', drawChosen);
keepDrawn([shown, chosen, query, page], drawList);
keepDrawn([chosen], drawChosen);
