// Numbers as text, worded as in the terminal and Markdown reports.

const timePrefixes = [[1, ''], [1e-3, 'm'], [1e-6, 'µ'], [1e-9, 'n']];
const binaryPrefixes = [[2 ** 40, 'Ti'], [2 ** 30, 'Gi'], [2 ** 20, 'Mi'], [1024, 'Ki'], [1, '']];
const decimalPrefixes = [[1e15, 'P'], [1e12, 'T'], [1e9, 'G'], [1e6, 'M'], [1e3, 'k'], [1, '']];

function prefixFor(value, unit) {
  const prefixes = unit === 's' ? timePrefixes : unit === 'B' ? binaryPrefixes : decimalPrefixes;
  return prefixes.find(([least]) => Math.abs(value) >= least) ?? prefixes.at(-1);
}

/** The number to show, and the unit to show after it, whose prefix suits `like`. */
function inReadableUnit(value, unit, like = value) {
  if (unit === 'ratio') return [value * 100, '%'];
  const [size, prefix] = prefixFor(like, unit);
  return [value / size, ` ${prefix}${unit}`.trimEnd()];
}

const withoutZeros = (number, digits) => String(Number(number.toPrecision(digits)));

function formatValue(value, unit) {
  if (!Number.isFinite(value)) return '';
  if (unit === '') return withoutZeros(value, 6);
  const [number, suffix] = inReadableUnit(value, unit);
  if (suffix === '%' || suffix === ' B') return withoutZeros(number, 4) + suffix;
  const wholeDigits = Math.abs(number) < 1 ? 1 : Math.floor(Math.log10(Math.abs(number))) + 1;
  return number.toFixed(Math.max(0, (unit === 's' ? 4 : 3) - wholeDigits)) + suffix;
}

function formatTick(value, unit, like) {
  const [number, suffix] = inReadableUnit(value, unit, like);
  return value === 0 ? '0' : withoutZeros(number, 7) + suffix;
}

function formatChange(fraction) {
  if (!Number.isFinite(fraction)) return '';
  const decimals = Math.abs(fraction) < 0.01 ? 2 : 1;
  const percent = Number((fraction * 100).toFixed(decimals));
  return `${percent < 0 ? '' : '+'}${percent.toFixed(decimals)}%`;
}

function formatChangeTick(fraction) {
  return fraction === 0 ? '0' : `${fraction < 0 ? '' : '+'}${withoutZeros(fraction * 100, 6)}%`;
}

/** Empty if there is none, or if its ends read the same. */
function formatInterval(interval) {
  const [low, high] = interval?.map(formatChange) ?? [];
  return low === high ? '' : `${low} to ${high}`;
}

function formatPercent(fraction) {
  if (!Number.isFinite(fraction)) return '';
  return `${fraction < 1 ? withoutZeros(fraction * 100, 3) : Math.round(fraction * 100)}%`;
}

function formatDuration(seconds) {
  if (seconds < 59.5) return `${withoutZeros(seconds, 2)} s`;
  const whole = Math.round(seconds);
  const pair = (count, large, small) =>
    `${Math.floor(count / 60)}${large} ${String(count % 60).padStart(2, '0')}${small}`;
  return whole < 3600 ? pair(whole, 'm', 's') : pair(Math.floor(whole / 60), 'h', 'm');
}

const formatCount = (count) => count.toLocaleString('en-US');
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const metricPhrases = new Map([
  ['gpu_time', 'GPU time'], ['cpu_time', 'CPU time'], ['wall_time', 'wall time'],
  ['batch_time', 'batch time'], ['item_rate', 'item rate'], ['byte_rate', 'bandwidth'],
  ['peak_memory', 'peak memory']]);
const formatMetric = (metric) => metricPhrases.get(metric) ?? metric;

/** Big powers of two become 2^20, and floats keep the 14 digits by which states are matched. */
function formatAxisValue(text) {
  const [, digits] = text.match(/^-?(\d+\.\d+)(?:e[-+]?\d+)?$/i) ?? [];
  if (digits?.replace('.', '').length > 14) return withoutZeros(Number(text), 14);
  if (!/^[1-9]\d{3,19}$/.test(text)) return text;
  const bits = BigInt(text).toString(2);
  return /^10{12,}$/.test(bits) ? `2^${bits.length - 1}` : text;
}
