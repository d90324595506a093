// The top of the page, with the verdict, and its foot, with the method and the notes.

function sidePhrase({label: name, sha, uncommitted_hash: edits, machine}) {
  const commit = sha && sha.slice(0, 10) + (edits ? ' + edits' : '');
  const aside = [!sha?.startsWith(name) && commit, machine].filter(Boolean).join(' · ');
  return [sha?.startsWith(name) ? commit : name, html('span', {class: 'quiet'}, ` ${aside}`)];
}

function raceFacts({hardware: {gpu, cpu}, states, race_seconds: seconds, threshold}) {
  const [, rounds] = extent([0, ...states.map((state) => state.rounds)]);
  const versions = gpu && ` driver ${gpu.driver_version}, CUDA ${gpu.cuda_version}`;
  const raced = `${counted(rounds, 'round')} in ${formatDuration(seconds)}`;
  return [
    ['hardware', gpu ? [gpu.name, html('span', {class: 'quiet'}, versions)] : cpu.name],
    ['raced', rounds > 0 && `${raced}, threshold ${formatPercent(threshold)}`],
  ];
}

function geometricMeans(suites) {
  const means = suites.filter((suite) => suite.geometric_mean !== null).map((suite) =>
    html('span', {}, `${suite.name} `, html('strong', {}, formatChange(suite.geometric_mean))));
  return means.length > 0 && html('div', {id: 'means', class: 'means'}, means);
}

function acceptancePhrase({acceptance, states}) {
  const means = {label: `the label '${acceptance?.label}'`,
    flag: `--accept ${acceptance?.patterns.join(' ')}`};
  return Object.entries(means).map(([key, how]) => {
    const count = states.filter((state) => state.accepted === key).length;
    return count > 0 ? `; ${formatCount(count)} accepted by ${how}` : '';
  }).join('');
}

function drawSummary(comparison) {
  const {verdict, kind, method, unfinished} = comparison;
  const tone = {regression: 'bad', improvement: 'good', unresolved: 'doubtful'}[verdict];
  const counts = tally(comparison.states);
  const phrase = counts.map(([status, count]) => `${formatCount(count)} ${statusPhrase(status)}`)
    .join(', ') || 'no state was compared';
  const shares = counts.map(([status, count]) => {
    const share = html('span', {class: statusStyles.get(status).tone});
    share.style.flexGrow = count;
    return share;
  });
  const setting = kind === 'race' ? raceFacts(comparison) : [['method', method]];

  document.title = `${capitalised(verdict)}: ${phrase} · photofinish`;
  byId('started').textContent = comparison.started_at.replace(/T(\d\d:\d\d).*/, ' $1 UTC');
  refill(byId('summary'),
    html('div', {class: 'headline'},
      html('h1', {class: tone && `toned ${tone}`}, capitalised(verdict)),
      html('p', {id: 'tally'}, phrase + acceptancePhrase(comparison))),
    html('div', {class: 'shares'}, shares),
    unfinished && alertBox('Not finished', unfinished),
    comparison.warnings.map((warning) => alertBox('Warning', warning)),
    html('div', {class: 'columns'},
      facts(sides.map((side) => [side, sidePhrase(comparison[side])])),
      facts(setting),
      facts([['geometric mean', geometricMeans(comparison.suites)]])));
}

function drawAbout(comparison) {
  const {command, notes, hardware: {cpu}, redone_rounds: redone} = comparison;
  const skimmed = comparison.suites.filter((suite) => suite.skimmed).map((suite) => suite.name);
  refill(byId('about'), html('h2', {}, 'About this comparison'), facts([
    ['notes', notes.length > 0 && notes.map((note) => html('p', {}, note))],
    ['pull request', comparison.pull_request?.url],
    ['method', comparison.kind === 'race' && comparison.method],
    ['skimmed', skimmed.join(', ')],
    ['command', command && html('code', {}, command)],
    ...comparison.kind !== 'race' ? [] : [
      ['seed', String(comparison.seed)],
      ['redone', redone > 0 && counted(redone, 'round')],
      ['CPU', cpu.name && `${cpu.name}, ${counted(cpu.cores, 'core')}, ${cpu.architecture}`],
      ['folder', comparison.folder],
    ],
    ['version', `photofinish ${comparison.version}`],
  ]));
}
