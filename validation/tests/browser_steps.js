// A reader's steps through index.html. Each walk logs "done"; a failure, an error or a blocked request logs more.

/** @type {(holds: boolean, what: string) => void} */
const expect = (holds, what) => { if (!holds) console.error(`failed: ${what}`); };
/** @type {(selector: string) => Element[]} */
const all = (selector) => [...document.querySelectorAll(selector)];
/** @type {(text: string) => void} */
const expectText = (text) => expect(document.getElementById('view').textContent.includes(text), text);

/** @type {(action: () => void) => Promise<void>} */
const after = (action) => new Promise((resolve) => {
  addEventListener('hashchange', () => resolve(), {once: true});
  action();
});

/** @type {(id: string, value: string) => Promise<void>} */
const choose = (id, value) => after(() => {
  const select = document.getElementById(id);
  select.value = value;
  select.dispatchEvent(new Event('change'));
});

/** @type {() => void} */
function finish() {
  expect(performance.getEntriesByType('resource').length === 0, 'no request');
  console.log('done');
}

/** @type {() => Promise<void>} */
async function readTheReport() {
  expect(document.getElementById('verdict').textContent.startsWith('PASS'), 'the verdict');
  expect(all('a.tile').length > 300, 'the whole matrix');
  await choose('op', 'rsqrt');
  await choose('dtype', 'f32');
  await choose('arch', '2201');
  expect(all('a.tile').length === 1, 'one cell after filtering');

  await after(() => all('a.tile')[0].click());
  for (const text of ['46073.25', '4,294,967,296', '55400 ULP', 'Evidence: matched', 'ulpgate explain --op rsqrt']) expectText(text);
  expect(all('svg path').length > 0 && all('svg rect').length > 0, 'both charts');

  const link = document.getElementById('permalink').href;
  await after(() => all('header a')[1].click());
  for (const text of ['8-bit estimate', 'flush', 'fusion', 'summation order', 'Only on 3510']) expectText(text);
  await choose('from', '2002');
  expectText('saturation');
  await after(() => location.assign(link));
  expectText('rsqrt f32 on 2201');

  for (const cell of data.cells) cellView(cell);
  finish();
}

/** @type {() => Promise<void>} */
async function readHostileNames() {
  expectText('<img src=x');
  await after(() => all('a.tile')[0].click());
  expectText('<img src=x');
  expect(all('img').length === 0, 'no element from a name');
  finish();
}
