// Lays out a graph of boxes and labelled arrows from the top down. Rows of boxes and rows of labels take turns, and
// an arrow has a place of its own in each row that it crosses, so none runs through a box or another's label.

/** @typedef {{ width: number, height: number }} Size */
/**
 * An arrow between boxes, given by their places in the list. One with no `from` begins at its label.
 * @typedef {{ from: number | null, to: number, label: Size }} Arrow
 */
/**
 * A box, a label, or the place where an arrow crosses a row. `x` is its middle, and `y` its top.
 * @typedef {Size & { row: number, x: number, y: number, above: Link[], below: Link[] }} Item
 */
/** @typedef {{ upper: Item, lower: Item }} Link */

const MOST_BOXES_IN_A_ROW = 3;
const GAP = { across: 14, down: 20, mostDown: 44 };
const CROSSING = { width: 0, height: 0 };
const HEAD = { length: 7, halfWidth: 4 };
/** Past this, finding the order with the fewest crossings would take too long. */
const MOST_LINKS_TO_UNTANGLE = 1000;

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, each) => total + each, 0);
}

/** @param {number[]} numbers */
function greatest(numbers) {
  return numbers.reduce((most, each) => Math.max(most, each), 0);
}

/**
 * Each box goes beneath the first that leads to it, in the first rank that has room.
 * @param {number} count
 * @param {Arrow[]} arrows
 */
function rankBoxes(count, arrows) {
  const ranks = Array(count).fill(-1);
  /** @type {number[]} */
  const taken = [];
  const place = (/** @type {number} */ box, /** @type {number} */ rank) => {
    while (taken[rank] >= MOST_BOXES_IN_A_ROW) rank++;
    taken[rank] = (taken[rank] ?? 0) + 1;
    ranks[box] = rank;
    return box;
  };
  for (let root = 0; root < count; root++) {
    const queue = ranks[root] < 0 ? [place(root, 0)] : [];
    for (const box of queue) {
      for (const { from, to } of arrows)
        if (from === box && ranks[to] < 0) queue.push(place(to, ranks[box] + 1));
    }
  }
  return ranks;
}

/**
 * The rows that an arrow goes through, ends and all. Between boxes of one row it dips into the row beneath.
 * @param {number | undefined} from
 * @param {number} to
 */
function rowsBetween(from, to) {
  if (from === undefined) return [to - 1, to];
  if (from === to) return [from, from + 1, to];
  return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => from + step * Math.sign(to - from));
}

/** @param {Item[]} row */
function width(row) {
  return sum(row.map((item) => item.width + GAP.across));
}

/**
 * The mean of what the item is linked with, or else its own place.
 * @param {Item} item
 * @param {"above" | "below" | "both"} side
 */
function pull(item, side) {
  const above = side === "below" ? [] : item.above.map(({ upper }) => upper.x);
  const linked = [...above, ...(side === "above" ? [] : item.below.map(({ lower }) => lower.x))];
  return linked.length > 0 ? sum(linked) / linked.length : item.x;
}

/**
 * Puts a row's items as near to where they are wanted as their order and widths allow.
 * @param {Item[]} row
 * @param {number[]} wanted
 */
function spread(row, wanted) {
  /** Runs of items that touch. @type {{ count: number, shift: number }[]} */
  const runs = [];
  let packed = 0;
  row.forEach((item, place) => {
    item.x = packed + item.width / 2;
    packed += item.width + GAP.across;
    const run = { count: 1, shift: wanted[place] - item.x };
    for (let last = runs.at(-1); last && last.shift > run.shift; last = runs.at(-1)) {
      run.shift = (run.shift * run.count + last.shift * last.count) / (run.count + last.count);
      run.count += last.count;
      runs.pop();
    }
    runs.push(run);
  });
  runs
    .flatMap(({ count, shift }) => Array(count).fill(shift))
    .forEach((shift, place) => (row[place].x += shift));
}

/** @param {Item[]} row */
function centre(row) {
  spread(row, Array(row.length).fill(0));
}

/** Those on the row's two sides. @param {Item[]} row */
function crossings(row) {
  let count = 0;
  for (const links of [row.flatMap((item) => item.above), row.flatMap((item) => item.below)]) {
    for (const one of links) {
      for (const other of links) count += Number(one.upper.x < other.upper.x && one.lower.x > other.lower.x);
    }
  }
  return count;
}

/** Swaps neighbours wherever that undoes a crossing. @param {Item[]} row */
function swapNeighbours(row) {
  for (let place = 1; place < row.length; place++) {
    const [left, right] = [row[place - 1], row[place]];
    const before = crossings([left, right]);
    [left.x, right.x] = [right.x, left.x];
    if (crossings([left, right]) < before) row.splice(place - 1, 2, right, left);
    else [left.x, right.x] = [right.x, left.x];
  }
  centre(row);
}

/**
 * Sorts each row by its neighbours, down and up by turns, and gives the order that had the fewest crossings.
 * @param {Item[][]} rows
 */
function untangled(rows) {
  const isSmall = sum(rows.flat().map((item) => item.below.length)) <= MOST_LINKS_TO_UNTANGLE;
  let best = { rows, count: Infinity };
  rows.forEach(centre);
  for (let sweep = 0; sweep < (isSmall ? 12 : 1); sweep++) {
    const side = sweep % 2 === 0 ? "above" : "below";
    for (const row of side === "above" ? rows : rows.toReversed()) {
      row.sort((one, other) => pull(one, side) - pull(other, side));
      centre(row);
    }
    if (isSmall) rows.forEach(swapNeighbours);
    const count = isSmall ? sum(rows.map(crossings)) : 0;
    if (count < best.count) best = { rows: rows.map((row) => [...row]), count };
  }
  return best.rows;
}

/**
 * Gives each item its place, and each row its top and bottom.
 * @param {Item[][]} rows
 */
function position(rows) {
  const room = greatest(rows.map(width)) + 4 * GAP.across;
  rows.forEach(centre);
  for (let sweep = 0; sweep < 16; sweep++) {
    for (const row of sweep % 2 === 0 ? rows : rows.toReversed()) {
      // Straight arrows are not worth a picture that is much wider than its widest row.
      let before = -room / 2;
      const slack = room - width(row);
      const wanted = row.map((item) => {
        const least = before + item.width / 2;
        before += item.width + GAP.across;
        return Math.min(Math.max(pull(item, "both"), least), least + slack);
      });
      spread(row, wanted);
    }
  }
  let top = 0;
  return rows.map((row) => {
    const band = { top, bottom: top + greatest(row.map((item) => item.height)) };
    const slant = greatest(row.flatMap((item) => item.below.map(({ lower }) => Math.abs(lower.x - item.x))));
    top = band.bottom + Math.min(GAP.down + slant / 10, GAP.mostDown);
    for (const item of row) item.y = (band.top + band.bottom - item.height) / 2;
    return band;
  });
}

/**
 * Where a link meets an item. Those on one side are spread along it, in the order of their other ends.
 * @param {Item} item
 * @param {Link} link
 */
function port(item, link) {
  const other = (/** @type {Link} */ { upper, lower }) => (upper === item ? lower : upper).x;
  const links = (link.upper === item ? item.below : item.above).toSorted((a, b) => other(a) - other(b));
  const step = Math.min(item.width / (links.length + 1), 36);
  return item.x + (links.indexOf(link) - (links.length - 1) / 2) * step;
}

/**
 * @param {Link[]} links an arrow's, in its own order
 * @param {Item} target
 * @param {{ top: number, bottom: number }[]} bands
 */
function trace(links, target, bands) {
  let head = "";
  const pieces = links.map((link, place) => {
    const { upper, lower } = link;
    const [from, to] = [port(upper, link), port(lower, link)];
    const ends = [upper.y + upper.height, lower.y];
    if (place === links.length - 1) {
      const [end, x, back] = lower === target ? [1, to, -HEAD.length] : [0, from, HEAD.length];
      head = `M${x},${ends[end]}l${HEAD.halfWidth},${back}h${-2 * HEAD.halfWidth}z`;
      ends[end] += back;
    }
    const [start, stop] = [
      Math.max(bands[upper.row].bottom, ends[0]),
      Math.min(bands[lower.row].top, ends[1]),
    ];
    const middle = (start + stop) / 2;
    return `M${from},${ends[0]}V${start}C${from},${middle} ${to},${middle} ${to},${stop}V${ends[1]}`;
  });
  return { line: pieces.join(""), head };
}

/**
 * The first box is at the top. Lines and heads are SVG paths.
 * @param {Size[]} sizes of the boxes
 * @param {Arrow[]} arrows
 */
export function layOut(sizes, arrows) {
  const ranks = rankBoxes(sizes.length, arrows);
  /** @type {Item[][]} */
  const rows = Array.from({ length: 2 * greatest(ranks) + 3 }, () => []);
  const add = (/** @type {Size} */ size, /** @type {number} */ row) => {
    /** @type {Item} */
    const item = { width: size.width, height: size.height, row, x: 0, y: 0, above: [], below: [] };
    rows[row].push(item);
    return item;
  };
  const boxes = sizes.map((size, place) => add(size, 2 * ranks[place] + 1));
  const routes = arrows.map(({ from, to, label }) => {
    const [source, target] = [from === null ? null : boxes[from], boxes[to]];
    return { source, target, label, between: rowsBetween(source?.row, target.row).slice(source ? 1 : 0, -1) };
  });
  // A long arrow has a choice of rows for its label, so it comes after the short ones and takes the narrowest.
  const shortestFirst = routes.toSorted((one, other) => one.between.length - other.between.length);
  const laid = new Map(
    shortestFirst.map((route) => {
      const { source, target, label, between } = route;
      const [own] = between.filter((row) => row % 2 === 0).sort((a, b) => width(rows[a]) - width(rows[b]));
      const stops = between.map((row) => add(row === own ? label : CROSSING, row));
      const chain = [...(source ? [source] : []), ...stops, target];
      const links = chain.slice(1).map((item, place) => {
        const [upper, lower] = item.row < chain[place].row ? [item, chain[place]] : [chain[place], item];
        const link = { upper, lower };
        upper.below.push(link);
        lower.above.push(link);
        return link;
      });
      return [route, { label: stops[between.indexOf(own)], links, target }];
    }),
  );
  const bands = position(untangled(rows));
  const items = rows.flat();
  const left = items.reduce((least, item) => Math.min(least, item.x - item.width / 2), Infinity) - 2;
  for (const item of items) item.x -= left;
  return {
    width: greatest(items.map((item) => item.x + item.width / 2)) + 2,
    height: greatest(items.map((item) => item.y + item.height)),
    boxes,
    arrows: routes
      .flatMap((route) => laid.get(route) ?? [])
      .map(({ label, links, target }) => ({ label, ...trace(links, target, bands) })),
  };
}
