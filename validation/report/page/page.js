'use strict';
// The address's fragment holds the whole state, so every view has a link. Text only ever becomes text nodes.

/** @typedef {{op: string, variant: string, dtype: string, arch: string}} Key */
/** @typedef {Key & Record<string, any>} Cell */
/** @typedef {Node | string | false | undefined | null} Child */

const data = JSON.parse(document.getElementById('data').textContent);

/** @type {(key: Key) => string} */
const idOf = (key) => JSON.stringify([key.op, key.variant, key.dtype, key.arch]);
/** @type {Map<string, Cell>} */
const cells = new Map(data.cells.map((cell) => [idOf(cell), cell]));
const failed = new Set(data.failures.filter((each) => each.key).map((each) => idOf(each.key)));

/** @type {(node: Element, attributes: Record<string, any>, children: (Child | Child[])[]) => Element} */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === ''));
  return node;
}
/** @type {(tag: string, attributes?: Record<string, any>, ...children: (Child | Child[])[]) => Element} */
const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
/** @type {typeof h} */
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @type {(state: Record<string, string>) => string} */
const linkTo = (state) => '#' + new URLSearchParams(Object.entries(state).filter(([, value]) => value));
/** @type {(key: Key) => string} */
const cellLink = ({op, variant, dtype, arch}) => linkTo({view: 'cell', op, variant, dtype, arch});
/** @type {(key: Key) => string} */
const titleOf = (key) => `${key.op} ${key.dtype}${key.variant === 'default' ? '' : ` (${key.variant})`} on ${key.arch}`;
/** @type {(count: number) => string} */
const grouped = (count) => count.toLocaleString('en-US');
/** @type {(name: string) => [string, string]} */
const traitOf = (name) => (Object.hasOwn(data.traits, name) ? data.traits[name] : [name, '']);

const bands = [[0, 'exact'], [0.5, '≤ 0.5'], [1, '≤ 1'], [4, '≤ 4'], [1024, '≤ 1,024'], [Infinity, 'more']];

/** @type {(cell: Cell) => Element} */
function tile(cell) {
  const special = cell.counts[data.outcomes.indexOf('special_mismatches')] > 0;
  const band = bands.findIndex(([top]) => cell.error <= top);
  const marks = [cell.traits.includes('via_float') && 'w', (cell.evidence ?? '')[0]?.toUpperCase(),
    cell.coverage === 'exhaustive' ? '●' : '○'];
  return h('a', {
    class: `tile e${band}${failed.has(idOf(cell)) ? ' failed' : ''}`, href: cellLink(cell),
    title: `${titleOf(cell)}: ${cell.evidence}, ${cell.coverage}`,
  }, h('span', {}, cell.shown + (special ? ' !' : '')), h('small', {}, marks.filter(Boolean).join(' ')));
}

/** @type {(cell: Cell) => Child} */
const scaleMark = (cell) => cell.scaled && h('small', {class: 'dim'}, ' of\u00a0scale');

/** @type {(header: string[], rows: Child[][], extra?: string) => Element} */
const table = (header, rows, extra = '') => h('div', {class: 'scroll'}, h('table', {class: `rows ${extra}`},
  h('tr', {}, header.map((name) => h('th', {}, name))), rows.map((row) => h('tr', {}, row.map((entry) => h('td', {}, entry))))));

/** @type {(state: Record<string, string>, name: string, label: string, choices: string[][]) => Element} */
const chooser = (state, name, label, choices) => h('label', {}, `${label} `, h('select', {
  id: name, change: (event) => { location.hash = linkTo({...state, [name]: event.target.value}); },
}, choices.map(([value, text]) => h('option', {value, selected: (state[name] ?? '') === value && ''}, text ?? value))));

const archChoices = data.archs.map((arch) => [arch.id, `${arch.id} ${arch.product}`]);

/** @type {(state: Record<string, string>) => Element[]} */
const opAndTypeChoosers = (state) => [
  chooser(state, 'op', 'Op', [['', 'all'], ...data.ops.map((op) => [op])]),
  chooser(state, 'dtype', 'Dtype', [['', 'all'], ...data.dtypes.map((dtype) => [dtype])])];

/** @type {(state: Record<string, string>, cell: Key) => boolean} */
const selected = (state, cell) => ['op', 'dtype', 'arch'].every((part) => !state[part] || state[part] === cell[part]);

/** @type {(state: Record<string, string>, dtype: string) => Child[]} */
function matrixOf(state, dtype) {
  const archs = data.archs.filter((arch) => !state.arch || arch.id === state.arch);
  const rows = new Map();
  // Without an op filter, one row stands for an op: its default variant, or else the worst. A failure comes first.
  const rank = (cell) => (failed.has(idOf(cell)) ? Infinity : cell.variant === 'default' ? Number.MAX_VALUE : cell.error);
  for (const cell of data.cells.filter((each) => each.dtype === dtype && selected(state, each))) {
    const name = state.op ? cell.variant : cell.op;
    const row = rows.get(name) ?? rows.set(name, new Map()).get(name);
    if (!row.has(cell.arch) || rank(cell) > rank(row.get(cell.arch))) row.set(cell.arch, cell);
  }
  if (rows.size === 0) return [];
  const absent = (op, arch) => h('td', {
    class: 'none',
    title: data.unavailable.find((each) => each.op === op && each.arch === arch && each.dtypes.includes(dtype))?.reason ??
      'no such variant',
  }, '–');
  return [h('h2', {}, state.op ? `${state.op} ${dtype}, by variant` : dtype), h('div', {class: 'scroll'}, h('table', {class: 'matrix'},
    h('thead', {}, h('tr', {}, h('th'), archs.map((arch) =>
      h('th', {title: arch.product}, h('a', {href: linkTo({...state, arch: arch.id})}, arch.id))))),
    h('tbody', {}, [...rows].map(([name, row]) => {
      const [any] = row.values();
      return h('tr', {},
        h('th', {}, state.op ? name : h('a', {href: linkTo({...state, op: name})}, name), scaleMark(any)),
        archs.map((arch) => (row.has(arch.id) ? h('td', {}, tile(row.get(arch.id))) : absent(any.op, arch.id))));
    }))))];
}

/** @type {(isShown: (key: Key) => boolean) => Element[]} */
const findingsOf = (isShown) => data.findings.filter((each) => each.cells.some(isShown)).map((each) =>
  h('section', {class: `finding${each.fails ? ' failed' : ''}`}, h('h3', {}, each.title), h('p', {}, each.description),
    h('table', {}, each.facts.map(([label, value]) => h('tr', {}, h('th', {class: 'dim'}, label), h('td', {}, value)))),
    each.advice && h('pre', {class: 'code'}, each.advice), each.command && h('pre', {}, each.command),
    each.waiver && h('details', {}, h('summary', {}, data.waiver_invitation), h('pre', {}, each.waiver))));

/** @type {(state: Record<string, string>) => Child[]} */
function matrixView(state) {
  const arch = data.archs.find((each) => each.id === state.arch);
  const matrices = data.dtypes.flatMap((dtype) => matrixOf(state, dtype));
  const grades = Object.keys(data.grades).filter((grade) => data.cells.some((cell) => cell.evidence === grade));
  return [
    ...findingsOf((key) => selected(state, key)),
    h('div', {class: 'bar'}, opAndTypeChoosers(state), chooser(state, 'arch', 'Architecture', [['', 'all'], ...archChoices])),
    h('div', {class: 'legend'}, 'Largest error in ULPs:', bands.map(([, name], band) => h('span', {class: `tile e${band}`}, name)),
      h('span', {class: 'dim'}, '! an infinity or NaN differs · w via float · – not available · of scale: in ULPs of the inputs’ size')),
    h('div', {class: 'legend dim'}, '● every input · ○ sampled · Evidence:',
      grades.map((grade) => h('span', {title: data.grades[grade]}, h('b', {}, grade[0].toUpperCase()), ` ${grade}`))),
    arch?.highlights.length > 0 && h('div', {class: 'card'}, h('h3', {}, `What matters on ${arch.id}, ${arch.product}`),
      h('ul', {}, arch.highlights.map((text) => h('li', {}, text)))),
    ...(matrices.length > 0 ? matrices : [h('p', {}, 'No cell matches: this architecture lacks that op or type.')]),
  ];
}

const frame = {width: 560, height: 220, left: 76, right: 532, top: 12, bottom: 178};

/** @type {(xTicks: [number, string][], yTicks: [number, string][], caption: string, marks: Element[]) => Element} */
const chart = (xTicks, yTicks, caption, marks) => svg('svg', {viewBox: `0 0 ${frame.width} ${frame.height}`, role: 'img', 'aria-label': caption},
  yTicks.map(([y, text]) => [svg('line', {class: 'grid', x1: frame.left, x2: frame.right, y1: y, y2: y}),
    svg('text', {x: frame.left - 6, y: y + 4, 'text-anchor': 'end'}, text)]),
  xTicks.map(([x, text]) => svg('text', {x, y: frame.bottom + 18, 'text-anchor': 'middle'}, text)),
  svg('text', {x: (frame.left + frame.right) / 2, y: frame.height - 4, 'text-anchor': 'middle'}, caption), marks);

/** @type {(value: number) => string} */
const short = (value) => (value >= 1e6 ? value.toExponential(0).replace('+', '') : grouped(value));

/** @type {(cell: Cell) => Element} */
function magnitudeChart(cell) {
  if (cell.binades.length === 0) return h('p', {class: 'dim'}, 'Integer inputs have no binades.');
  const largest = Math.max(...cell.binades.map((run) => run[3]));
  const linear = largest <= 8;
  const top = linear ? Math.max(1, 2 ** Math.ceil(Math.log2(largest))) : 10 ** Math.ceil(Math.log10(largest));
  const share = (error) => (linear ? error / top : Math.log10(Math.max(error, 0.1) * 10) / Math.log10(top * 10));
  const y = (error) => frame.bottom - share(error) * (frame.bottom - frame.top);
  const x = (exponent) => frame.left + (exponent + cell.bias) / (2 * cell.bias + 1) * (frame.right - frame.left);
  const decades = Math.round(Math.log10(top));
  const levels = linear ? [0, top / 4, top / 2, top] :
    Array.from({length: decades + 2}, (_, at) => 10 ** (decades - at)).filter((_, at) => at % Math.ceil((decades + 2) / 6) === 0);
  const half = (cell.bias + 1) / 2;
  return h('div', {}, chart([[x(-cell.bias), 'subnormal'], [x(-half), `2^${-half}`], [x(0), '1'], [x(half), `2^${half}`], [x(cell.bias), `2^${cell.bias}`]],
    levels.map((level) => [y(level), short(level)]), 'magnitude of the (first) input',
    cell.binades.map(([sign, first, last, error]) => svg('path', {class: sign === '-' ? 'negative' : 'positive', d: `M${x(first)} ${y(error)}H${x(last + 1)}`},
      svg('title', {}, `${sign}2^${first} to ${sign}2^${last + 1}: ${error} ULP`)))),
  h('p', {class: 'dim'}, 'Largest error per binade. Blue: positive inputs. Orange: negative inputs. A gap has no finite result.'));
}

/** @type {(cell: Cell) => Element} */
function histogramChart(cell) {
  const bins = Math.max(cell.histogram.length, 5);
  const total = cell.histogram.reduce((sum, count) => sum + count, 0);
  const decades = Math.ceil(Math.log10(total + 1)) || 1;
  const y = (count) => frame.bottom - (Math.log10(count) + 0.3) / (decades + 0.3) * (frame.bottom - frame.top);
  const width = (frame.right - frame.left) / bins;
  const edge = (bin) => (bin === 28 ? 'more' : `≤${bin > 13 ? `2^${bin - 3}` : 2 ** (bin - 3)}`);
  const ticks = Array.from({length: bins}, (_, bin) => [frame.left + (bin + 0.5) * width, edge(bin)]);
  const levels = Array.from({length: decades + 1}, (_, at) => 10 ** at).filter((_, at) => at % Math.ceil(decades / 5) === 0);
  return h('div', {}, chart(ticks.filter((_, bin) => (bin + 9) % Math.ceil(bins / 8) === 0), levels.map((level) => [y(level), short(level)]), 'error in ULPs',
    cell.histogram.map((count, bin) => count > 0 && svg('rect', {class: 'bin', x: frame.left + bin * width + 1, width: width - 2, y: y(count), height: frame.bottom - y(count)},
      svg('title', {}, `${edge(bin)} ULP: ${grouped(count)}`)))),
  h('p', {class: 'dim'}, `Results per bin, on a logarithmic scale. The mean error of these ${grouped(total)} is ${cell.mean_ulp.toLocaleString('en-US', {maximumSignificantDigits: 4})} ULP.`));
}

/** @type {(state: Record<string, string>) => Child[]} */
function cellView(state) {
  const cell = cells.get(idOf(state));
  if (!cell) return [h('p', {}, 'This report has no such cell.')];
  const limit = data.limits[cell.limit];
  const arch = data.archs.find((each) => each.id === cell.arch);
  const card = (title, extra, ...body) => h('section', {class: `card ${extra}`}, h('h3', {}, title), ...body);
  const examples = (first, rows) => table([first, 'input', 'result', 'exact', 'error in ULPs'],
    rows.map(([title, input, ...rest]) => [title, input === title ? 'as described' : input, ...rest]), 'wide examples');
  const failures = data.failures.filter((each) => each.key && idOf(each.key) === idOf(cell));
  const heading = h('h2', {}, titleOf(cell), ' ', h('a', {href: cellLink(cell), id: 'permalink', title: 'Link to this cell'}, '#'));
  const findings = findingsOf((key) => idOf(key) === idOf(cell));
  if (cell.stopped) return [heading, h('div', {class: 'verdict failed'}, failures.map((each) => h('p', {}, each.cause))), ...findings, h('pre', {}, cell.commands[0])];
  return [
    heading,
    h('p', {}, h('b', {}, cell.max ? `At most ${cell.max} ULP` : 'No finite result'), cell.scaled && ` (${cell.scaled} ULP of the inputs' scale)`, ' from ', h('code', {}, cell.reference),
      cell.coverage === 'exhaustive' ? `, over all ${grouped(cell.count)} inputs. ` : `, over ${grouped(cell.count)} sampled inputs; others may be worse. `,
      cell.regions && `By region: ${cell.regions}. `,
      cell.spread && `With the bounded instructions rounded in other ways, the estimate for a device is ${cell.spread} ULP. `,
      h('a', {href: linkTo({op: cell.op, dtype: cell.dtype})}, 'Other variants and chips')),
    failures.length > 0 && h('div', {class: 'verdict failed'}, failures.map((each) => h('p', {}, each.cause))),
    ...findings,
    h('div', {class: 'cards'},
      card('Error against input magnitude', '', magnitudeChart(cell)),
      card('Histogram', '', histogramChart(cell)),
      cell.examples.length > 0 && card('Worst inputs', 'whole', examples('', cell.examples)),
      cell.hazards && card('Known hazards, on this chip', 'whole', examples('case', cell.hazards)),
      card('Outcomes', '', table(['outcome', 'count', 'allowed'], data.outcomes.map((name, at) => [name, grouped(cell.counts[at]), limit.counts[at]]))),
      card(`Limit: ${limit.text}`, '', h('ul', {}, limit.reasons.map((reason) => h('li', {}, reason)))),
      card(`Evidence: ${cell.evidence}`, '', h('p', {}, data.grades[cell.evidence]),
        cell.evidence === 'assumed' && arch.stand_in && h('p', {}, `${arch.stand_in} stands in for ${arch.id}.`),
        h('ul', {}, cell.traits.map((name) => h('li', {}, h('b', {}, `${traitOf(name)[0]}. `), traitOf(name)[1])))),
      card('Reproduce', '', cell.commands.map((command) => h('pre', {}, command)), h('p', {class: 'dim'}, `Digest ${cell.digest}`))),
  ];
}

/** @type {(from: Cell, to: Cell) => Child[]} */
function reasonsFor(from, to) {
  const only = (cell, other) => cell.traits.filter((name) => !other.traits.includes(name))
    .map((name) => h('div', {}, h('b', {}, `${cell.arch}, ${traitOf(name)[0]}. `), traitOf(name)[1]));
  const reasons = [...only(from, to), ...only(to, from)];
  return reasons.length > 0 ? reasons : ['The two chips take different instruction sequences.'];
}

/** @type {(given: Record<string, string>) => Child[]} */
function portingView(given) {
  const published = data.archs.filter((arch) => !arch.stand_in);
  const usual = published.length > 1 ? published : data.archs;
  const state = {from: usual[0].id, to: usual.at(-1).id, ...given};
  const of = (arch) => data.cells.filter((cell) => selected({...state, arch}, cell));
  const counterpart = (cell, arch) => cells.get(idOf({...cell, arch}));
  const pairs = of(state.from).map((cell) => [cell, counterpart(cell, state.to)]).filter(([, other]) => other);
  const changed = pairs.filter(([a, b]) => a.digest !== b.digest);
  const alone = (arch, other) => {
    const names = new Map();
    for (const cell of of(arch).filter((each) => !counterpart(each, other))) {
      const label = cell.variant === 'default' ? cell.dtype : `${cell.dtype} ${cell.variant}`;
      names.set(cell.op, [...(names.get(cell.op) ?? []), h('a', {href: cellLink(cell)}, label), ' · ']);
    }
    return names.size > 0 && [h('h2', {}, `Only on ${arch}`), table(['op', 'dtypes and variants'], [...names].map(([op, links]) => [op, links.slice(0, -1)]))];
  };
  return [
    h('div', {class: 'bar'}, chooser(state, 'from', 'From', archChoices), chooser(state, 'to', 'To', archChoices), opAndTypeChoosers(state)),
    h('p', {}, `Of the ${grouped(pairs.length)} cells that both have, ${grouped(changed.length)} change their bits in the model. ` +
      'Where the evidence is bounded or assumed, two real devices may differ although the models agree.'),
    changed.length > 0 && table(['op', 'dtype', 'variant', state.from, state.to, 'why'],
      changed.map(([a, b]) => [[a.op, scaleMark(a)], a.dtype, a.variant, tile(a), tile(b), reasonsFor(a, b)]), 'wide'),
    alone(state.from, state.to), alone(state.to, state.from),
  ];
}

/** @type {() => void} */
function render() {
  const state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const view = state.view === 'cell' ? cellView : state.view === 'porting' ? portingView : matrixView;
  const tab = (href, text, own) => h('a', {href, 'aria-current': view === own && 'page'}, text);
  const focused = document.activeElement?.id;
  document.getElementById('top').replaceChildren(
    h('div', {class: 'bar'}, h('h1', {}, 'ulpgate'), tab('#', 'Matrix', matrixView), tab('#view=porting', 'Porting', portingView),
      h('span', {class: 'dim'}, 'Measured on a model of the chips, not on a device.')),
    h('div', {class: `verdict${data.passed ? '' : ' failed'}`, id: 'verdict'}, h('b', {}, data.headline),
      !data.passed && view === matrixView && h('ul', {}, data.failures.map((each) =>
        h('li', {}, each.key && [h('a', {href: cellLink(each.key)}, titleOf(each.key)), ': '], each.cause)))));
  const main = document.getElementById('view');
  main.replaceChildren();
  fill(main, {}, view(state));
  document.title = view === cellView ? `${titleOf(state)} · ulpgate` : 'ulpgate report';
  if (view === cellView) scrollTo(0, 0);
  else if (focused) document.getElementById(focused)?.focus();
}

addEventListener('hashchange', render);
render();
