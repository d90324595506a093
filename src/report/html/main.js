// Reads the comparison and starts the panels.

/** The page follows the system's theme until the button is pressed. */
function mountThemeButton() {
  const root = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const current = () => root.dataset.theme ?? (system.matches ? 'dark' : 'light');
  const other = () => current() === 'dark' ? 'light' : 'dark';
  const name = () => refill(byId('theme'), `${capitalised(other())} theme`);
  byId('theme').addEventListener('click', () => {
    root.dataset.theme = other();
    name();
  });
  system.addEventListener('change', name);
  name();
}

function mountStates(comparison) {
  const ranked = rankedStates(comparison);
  drawExplanations(ranked);
  const selection = observable(ranked[0]);
  const pageWidth = observable(byId('report').clientWidth);
  const shared = {comparison, ranked, selection, pageWidth, matching: observable(ranked)};
  for (const mount of [mountFilters, mountTable, mountChanges, mountDetail, mountExplorer]) {
    mount(shared);
  }
  selection.watch(() => {
    hideTooltip();
    refill(byId('announcement'), describeState(selection.get()));
  });
  addEventListener('resize', () => pageWidth.set(byId('report').clientWidth));
}

function start() {
  const comparison = JSON.parse(byId('data').textContent);
  byId('report').hidden = byId('theme').hidden = false;
  byId('states').hidden = comparison.states.length === 0;
  mountThemeButton();
  drawSummary(comparison);
  drawAbout(comparison);
  if (comparison.states.length > 0) mountStates(comparison);
}

start();
