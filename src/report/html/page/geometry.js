// Shapes to draw. A line [a, b, c] has the score a x + b y + c.
/* exported cornersOf, clip, crossings, convexHull, traceRegion, traceBand */
"use strict";

function cornersOf([left, right], [bottom, top]) {
  return [[left, bottom], [right, bottom], [right, top], [left, top]];
}

// The part of a convex polygon where a value, given at its corners, is not negative.
function cut(polygon, values) {
  const inside = [];
  const edge = [];
  polygon.forEach((from, i) => {
    const next = (i + 1) % polygon.length;
    if (values[i] >= 0) inside.push(from);
    if ((values[i] >= 0) === (values[next] >= 0)) return;
    const share = values[i] / (values[i] - values[next]);
    const point = from.map((value, axis) => value + share * (polygon[next][axis] - value));
    inside.push(point);
    edge.push(point);
  });
  return { inside, edge };
}

function cutByLine(polygon, [a, b, c]) {
  return cut(polygon, polygon.map(([x, y]) => a * x + b * y + c));
}

function clip(polygon, line) {
  return cutByLine(polygon, line).inside;
}

function crossings(polygon, line) {
  return cutByLine(polygon, line).edge;
}

function convexHull(points) {
  const turn = (o, a, b) => (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0]);
  const chain = (ordered) => ordered.reduce((kept, point) => {
    while (kept.length > 1 && turn(kept[kept.length - 2], kept[kept.length - 1], point) <= 0) {
      kept.pop();
    }
    return [...kept, point];
  }, []);
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...chain(sorted), ...chain(sorted.reverse()).slice(1, -1)];
}

// The part of each cell of a grid where no level is negative, and its borders. A level is a
// function of a node's class and lead. See Scene::WriteRegions for the nodes.
function traceGrid({ size, nodes, largest }, levels, ranges) {
  const code = (at) => nodes.charCodeAt(at) - 64;
  const spot = (node) => node.map((step, axis) =>
    ranges[axis][0] + (step / (size - 1)) * (ranges[axis][1] - ranges[axis][0]));
  const region = { pieces: [], borders: [] };
  for (let j = 0; j + 1 < size; j++) {
    for (let i = 0; i + 1 < size; i++) {
      // Each corner carries its levels along, so that they are cut with it.
      let piece = cornersOf([i, i + 1], [j, j + 1]).map(([x, y]) => {
        const at = 2 * (y * size + x);
        const lead = (largest || 1) * (Math.max(code(at + 1), 0.5) / 62) ** 3;
        return [x, y, ...levels.map((level) => level(code(at), lead))];
      });
      const place = (point) => spot(point.slice(0, 2));
      levels.forEach((_, k) => {
        const { inside, edge } = cut(piece, piece.map((point) => point[2 + k]));
        if (edge.length) region.borders.push(edge.map(place));
        piece = inside;
      });
      if (piece.length) region.pieces.push(piece.map(place));
    }
  }
  return region;
}

function traceRegion(grid, label, ranges) {
  return traceGrid(grid, [(winner, lead) => (winner === label ? lead : -lead)], ranges);
}

// Of two classes, where the score lies from -1 to 1.
function traceBand(grid, ranges) {
  const beyond = (label) => (winner, lead) => 1 - (winner === label ? lead : -lead);
  return traceGrid(grid, [beyond(0), beyond(1)], ranges);
}
