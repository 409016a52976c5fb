// A scorecard's columns: each one's points, drawn over the spread of the training rows.
/* global report, html, svg, number, count, colour, table, plot, path, legend, stroke */
/* global heading, signed, effectBar */
/* exported cardSection */
"use strict";

function pointsText(points) {
  return report.card.has_bands ? signed(Math.round(points)) : signed(Number(points.toFixed(2)));
}

// Where each knot stands, and then where the last one's rows end. If a long tail would squeeze most
// rows into a corner, the knots are set at equal steps instead.
function knotPlaces(knots) {
  const values = knots.map((line) => line.knot);
  const range = values.at(-1) - values[0];
  const total = knots.reduce((sum, line) => sum + line.rows, 0);
  const squeezed = knots.slice(0, -1).filter((line, k) => values[k + 1] - line.knot < range / 40);
  const isEven = knots.length < 3 || range < 1e-9 * Math.abs(values[0]) ||
    squeezed.reduce((sum, line) => sum + line.rows, 0) > 0.5 * total;
  const places = isEven ? values.map((_, k) => k) : values;
  const lastStep = Math.max(range / 30, Math.min(places.at(-1) - places.at(-2), range / 6));
  return { places: [...places, places.at(-1) + (isEven ? 1 : lastStep)], isEven };
}

function curveFigure(column, range) {
  const knots = column.lines.filter((line) => line.knot !== null);
  const missing = column.lines.find((line) => line.knot === null);
  const { places, isEven } = knotPlaces(knots);
  const densities = knots.map((line, k) => line.rows / (places[k + 1] - places[k]));
  const tallest = Math.max(...densities) || 1;
  const axes = [{
    name: column.name + (isEven && knots.length > 2 ? " (knots at equal steps)" : ""),
    range: [places[0], places.at(-1)],
    labels: isEven && knots.map((line) => number(line.knot)),
  }, { name: "Points", range }];
  const corners = (plane) => knots.flatMap(({ points }, k) => {
    const ends = report.card.has_bands || k === knots.length - 1 ? [k, k + 1] : [k];
    return ends.map((end) => [places[end], points[plane]]);
  });
  const draw = (canvas) => [
    knots.map((line, k) => {
      const height = (0.45 * (canvas.bottom - canvas.top) * densities[k]) / tallest;
      const [x, right] = [places[k], places[k + 1]].map(canvas.x);
      return svg("rect", { class: "band", x, y: canvas.bottom - height, height,
        width: Math.max(1, right - x - 1) },
      svg("title", {}, `${line.value}: ${count(line.rows)} rows`));
    }),
    knots[0].points.map((_, plane) => [
      missing && svg("path", { class: "line before", d: path(axes[0].range.map((place) =>
        canvas.place([place, missing.points[plane]]))) }),
      svg("path", { class: "line class", style: colour(knots[0].points.length > 1 ? plane : 1),
        d: path(corners(plane).map(canvas.place)) })]),
  ];
  const missingText = missing && `missing, in ${count(missing.rows)} rows` +
    (missing.points.length === 1 ? `: ${pointsText(missing.points[0])}` : "");
  return [plot({ name: `The points of ${column.name}`, axes, height: 170 }, draw),
    missing && legend([[stroke("before"), missingText]])];
}

function linesTable(column, largest) {
  const isBinary = report.classes.length === 2;
  const rows = column.lines.map((line) => [heading("row", line.value), count(line.rows),
    ...line.points.map(pointsText), ...(isBinary ? [effectBar(line.points[0], largest)] : [])]);
  const planes = isBinary ? ["Points", ""] : report.classes;
  return table(`The points of ${column.name}`, [heading("col", "Value"), "Rows", ...planes], rows);
}

// The columns share one scale, so that they can be compared. A line of very few rows stretches only
// its own column's.
function pointsRange(column) {
  const total = column.lines.reduce((sum, line) => sum + line.rows, 0);
  const common = report.card.columns.flatMap(({ lines }) =>
    lines.filter((line) => line.rows >= total / 50));
  const values = [...common, ...column.lines].flatMap((line) => line.points);
  const least = values.reduce((a, b) => Math.min(a, b), 0);
  const most = values.reduce((a, b) => Math.max(a, b), 0);
  const margin = 0.06 * (most - least) || 1;
  return [least - margin, most + margin];
}

function columnFigure(column) {
  const range = pointsRange(column);
  const lines = linesTable(column, Math.max(-range[0], range[1]));
  return html("div", {},
    html("h3", {}, column.name, " ",
      html("span", { class: "note" }, `importance ${number(column.importance, 2)}`,
        column.direction !== 0 && `; may only ${column.direction > 0 ? "rise" : "fall"}`)),
    column.is_text && html("p", { class: "note" }, "These are the most telling of its words and " +
      "pairs of words. Each earns a share of its points: the longer the text, the smaller."),
    column.is_category ? lines : [curveFigure(column, range),
      html("details", report.card.has_bands ? { open: "" } : {},
        html("summary", {}, "As a table"), lines)]);
}

function cardSection() {
  const { columns, all_columns: all, points, decision, base_points: base } = report.card;
  const cuts = report.card.cut_offs;
  const byClass = (values) => values.map((value, plane) =>
    pointsText(value) + (values.length > 1 ? ` for ${report.classes[plane]}` : "")).join(", ");
  const sample = (plane) =>
    svg("path", { class: "line class", style: colour(plane), d: "M2 10H26" });
  return html("section", {}, html("h2", {}, "The scorecard, by importance"),
    html("p", {}, `${capitalised(points)}. `,
      `The base is ${byClass(base)}. `, cuts && `The cut-off is ${byClass(cuts)}. `,
      `${capitalised(decision)}.`),
    legend([[svg("rect", { class: "band", x: 4, y: 4, width: 20, height: 14 }), "training rows"],
      ...(base.length === 1 ? [[sample(1), "points"]]
        : report.classes.slice(0, 8).map((name, plane) => [sample(plane), name]))]),
    html("div", { class: "columns narrow" }, columns.map(columnFigure)),
    columns.length < all && html("p", { class: "note" },
      `These are the first ${columns.length} of ${count(all)} columns.`));
}

function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}
