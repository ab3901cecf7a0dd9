// Steps through the games that the leaderboard carries. The referee has judged them; this only shows them.

/**
 * Starter and winner index a pairing's names. Squares are written as two digits each, row and column.
 * @typedef {[starter: number, winner: number | null, moves: string, ending: string, line: string,
 *   foul: number[] | null]} Game
 * @typedef {{names: string[], games: Game[]}} Pairing
 */

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const pairingChoice = /** @type {HTMLSelectElement} */ (element("pairing"));
const gameChoice = /** @type {HTMLSelectElement} */ (element("game"));
const slider = /** @type {HTMLInputElement} */ (element("move"));
const download = /** @type {HTMLAnchorElement} */ (element("download"));

/** @type {Pairing[]} */
const pairings = JSON.parse(element("pairings").textContent ?? "");

/** The squares of each box. A square's place within its box is the number of the box that it sends to. */
const boxes = Array.from({ length: 9 }, (_, box) =>
  Array.from({ length: 9 }, (_, place) => {
    const row = Math.floor(box / 3) * 3 + Math.floor(place / 3) + 1;
    return `${row}${(box % 3) * 3 + (place % 3) + 1}`;
  }),
);

/** @type {Map<string, HTMLElement>} */
const cells = new Map();
for (const squares of boxes) {
  const box = element("board").appendChild(document.createElement("div"));
  for (const square of squares) cells.set(square, box.appendChild(document.createElement("span")));
}

/**
 * @param {string} key
 * @param {Record<string, string | number>} values
 */
function text(key, values = {}) {
  return (element("replay").dataset[key] ?? key).replace(/\{(\w+)\}/g, (blank, name) => String(values[name] ?? blank));
}

/**
 * @param {string} digits
 * @returns {string[]}
 */
function squaresOf(digits) {
  return digits.match(/../g) ?? [];
}

function chosen() {
  const { names, games } = pairings[pairingChoice.selectedIndex];
  const [starter, winner, moves, ending, line, foul] = games[gameChoice.selectedIndex];
  return { names, starter, winner, moves: squaresOf(moves), ending, line: squaresOf(line), foul };
}

/** @param {string[]} played */
function openSquares(played) {
  const isEmpty = (/** @type {string} */ square) => !played.includes(square);
  const sentTo = boxes.flat().indexOf(played[played.length - 1]) % 9;
  const inBox = boxes[sentTo]?.filter(isEmpty) ?? [];
  return inBox.length > 0 ? inBox : boxes.flat().filter(isEmpty);
}

/** @param {number} count */
function showMove(count) {
  // The slider keeps the count within the game.
  slider.value = String(count);
  const { names, winner, moves, ending, line, foul } = chosen();
  const played = moves.slice(0, slider.valueAsNumber);
  const [last, over] = [played.at(-1), played.length === moves.length];
  const open = over ? [] : openSquares(played);
  for (const [square, cell] of cells) {
    const index = played.indexOf(square);
    cell.textContent = cell.className = index < 0 ? "" : "XO"[index % 2];
    cell.classList.toggle("open", open.includes(square));
    cell.classList.toggle("last", square === last);
    cell.classList.toggle("line", over && line.includes(square));
    cell.classList.toggle("foul", over && foul?.join() === [...square].join());
  }

  const sentences = [];
  if (last) {
    const [number, [row, column]] = [played.length, last];
    sentences.push(text("played", { number, count: moves.length, mark: "OX"[number % 2], row, column }));
  }
  if (over) {
    const side = winner ?? 0;
    sentences.push(text(ending, { winner: names[side], loser: names[1 - side], move: foul?.join(" ") ?? "" }));
  }
  element("status").textContent = sentences.join(" ") || text("start");
}

function showGame() {
  const { names, starter, moves, foul } = chosen();
  element("player-x").textContent = names[starter];
  element("player-o").textContent = names[1 - starter];
  const lines = [...moves.map((square) => [...square]), ...(foul ? [foul] : [])].map((move) => `${move.join(" ")}\n`);
  download.href = `data:text/plain,${encodeURIComponent(lines.join(""))}`;
  download.download = `super-xo-${gameChoice.selectedIndex + 1}.txt`;
  slider.max = String(moves.length);
  showMove(0);
}

function showPairing() {
  const { names, games } = pairings[pairingChoice.selectedIndex];
  gameChoice.replaceChildren();
  for (const [index, [, winner]] of games.entries()) {
    const result = winner === null ? text("drawn") : text("won_by", { winner: names[winner] });
    gameChoice.add(new Option(`${index + 1}: ${result}`));
  }
  showGame();
}

for (const { names } of pairings) pairingChoice.add(new Option(names.join(" – ")));
pairingChoice.addEventListener("change", showPairing);
gameChoice.addEventListener("change", showGame);
slider.addEventListener("input", () => showMove(slider.valueAsNumber));
for (const [id, step] of Object.entries({ first: -81, previous: -1, next: 1, last: 81 })) {
  element(id).addEventListener("click", () => showMove(slider.valueAsNumber + step));
}
element("cross").addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLAnchorElement)) return;
  pairingChoice.selectedIndex = Number(target.dataset.pairing);
  showPairing();
});
showPairing();
