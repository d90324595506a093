// Symbols and lines. Any number of like marks are one SVG path, which keeps large plots quick.

/** Each outline is relative to the symbol's middle, for a radius of `r`. */
const shapes = {
  circle: (r) => `m${-r * 0.8} 0a1 1 0 0 0 ${r * 1.6} 0a1 1 0 0 0 ${-r * 1.6} 0`,
  up: (r) => `m0 ${-r}l${r} ${r * 1.75}h${-r * 2}z`,
  down: (r) => `m0 ${r}l${r} ${-r * 1.75}h${-r * 2}z`,
  diamond: (r) => `m0 ${-r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`,
  square: (r) => `m${-r * 0.8} ${-r * 0.8}h${r * 1.6}v${r * 1.6}h${-r * 1.6}z`,
  cross: (r) => `m${-r} ${-r}l${r * 2} ${r * 2}m0 ${-r * 2}l${-r * 2} ${r * 2}`,
  dash: (r) => `m${-r} 0h${r * 2}`,
};

const sideStyles = {
  base: {tone: 'base', shape: 'circle', hollow: true},
  target: {tone: 'target', shape: 'square'},
};

const pixel = (position) => Math.round(position * 2) / 2;
const point = (x, y) => `${pixel(x)} ${pixel(y)}`;
const across = (left, right, y) => `M${point(left, y)}H${pixel(right)}`;
const upright = (x, top, bottom) => `M${point(x, top)}V${pixel(bottom)}`;
const box = (left, top, right, bottom) =>
  `${across(left, right, top)}V${pixel(bottom)}H${pixel(left)}z`;
const polyline = (points) => `M${points.map(({x, y}) => `${x.toFixed(1)} ${y.toFixed(1)}`)}`;

const path = (classes, ...pieces) =>
  svg('path', {class: classes, d: distinct(pieces.flat()).join('')});

function marks({tone, shape, hollow}, points, radius = 4) {
  const outline = shapes[shape](radius);
  return path(`mark ${tone}${hollow ? ' hollow' : ''}`,
    points.map(({x, y}) => `M${point(x, y)}${outline}`));
}

/** [style, points] for each status among the points' states, with the most important on top. */
function statusLayers(points) {
  return [...groupBy(points, ({state}) => state.urgency)].sort(([a], [b]) => b - a)
    .map(([urgency, layer]) => [statusStyles.get(statusOrder[urgency]), layer]);
}

const icon = (drawing) =>
  svg('svg', {class: 'icon', viewBox: '-6 -6 12 12', 'aria-hidden': 'true'}, drawing);

const tag = (drawing, text) => html('span', {class: 'tag'}, icon(drawing), text);
const markTag = (style, text) => tag(marks(style, [{x: 0, y: 0}]), text);
const swatchTag = (classes, text) => tag(path(classes, box(-6, -6, 6, 6)), text);
const statusTag = (status) => markTag(statusStyles.get(status), statusPhrase(status));
const sideTags = () => sides.map((side) => markTag(sideStyles[side], side));
const legend = (...tags) => html('div', {class: 'legend'}, tags);
