// The picture of the rows, with a model's boundary among them.
/* global report, html, svg, count, colour, short, plot, path, legend, stroke */
/* global cornersOf, clip, crossings, traceRegion, traceBand */
/* exported Scene */
"use strict";

// Each class has a shape as well as a colour. Beyond these, its name is its mark.
const SHAPES = [
  (r) => `m${-r} ${0.75 * r}h${2 * r}l${-r} ${-1.9 * r}z`,
  (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`,
  (r) => `m${-0.85 * r} ${-0.85 * r}h${1.7 * r}v${1.7 * r}h${-1.7 * r}z`,
  (r) => `m${-r} 0l${r} ${1.3 * r}l${r} ${-1.3 * r}l${-r} ${-1.3 * r}z`,
  (r) => `m${-r} ${-0.75 * r}h${2 * r}l${-r} ${1.9 * r}z`,
  (r) => `m${-1.2 * r} ${-0.4 * r}h${2.4 * r}v${0.8 * r}h${-2.4 * r}z`,
];

function stamps(shape, points, radius) {
  return points.map((point) => path([point]) + SHAPES[shape](radius)).join("");
}

class Scene {
  constructor(view, classes = report.classes, labels = view.labels) {
    Object.assign(this, { view, classes, labels });
    const [across, up] = view.axes;
    this.ranges = [across.range, up.range];
    this.box = cornersOf(...this.ranges);
    this.spots = across.values.map((value, i) => [value, up.values[i]]);
    this.namesAreMarks = classes.length > SHAPES.length && classes.every((name) => name.length < 3);
    this.radius = this.spots.length <= 30 ? 7 : this.spots.length <= 700 ? 3.5 : 2.5;
  }

  // behind(canvas) and inFront(canvas) give the marks under and over the rows.
  figure(behind, inFront, keys) {
    const isLine = this.view.kind === "line";
    const axes = [this.view.axes[0], { ...this.view.axes[1], hidden: isLine }];
    const name = "The rows and the boundary between the classes";
    this.plot = plot({ name, axes, square: !isLine, most: 620 },
      (canvas) => [behind(canvas), this.rows(canvas), inFront(canvas)]);
    const needsKey = this.classes.length <= 30 && !this.namesAreMarks;
    const classKeys = !needsKey ? [] : this.classes.map((text, label) =>
      [this.marks(label, [[14, 10]], 5.5), short(text, 30)]);
    const modelKeys = report.model ? Scene.backgroundKeys(report.model) : [];
    return html("div", {}, this.plot, legend([...classKeys, ...keys, ...modelKeys]),
      html("p", { class: "note" }, this.caption()));
  }

  caption() {
    const { kind, features, all_rows: all } = this.view;
    const flat = `This is a flat view of ${count(features)} features. `;
    const texts = {
      exact: "",
      line: "There is one feature. The rows are spread out upwards only to be seen apart. ",
      distance: `${flat}Across is each row's true distance to the final hyperplane, so its side ` +
        "of that line is exact. Any other line shows only where a hyperplane cuts this view. ",
      spread: `${flat}Rows are projected onto it, while a boundary is a slice through the ` +
        "average row, so a row can seem to be on a side that it is not on. ",
    };
    const shown = this.spots.length;
    return texts[kind] + (shown < all ? `It has ${count(shown)} of the ${count(all)} rows.` : "");
  }

  marks(label, points, radius) {
    const style = colour(label);
    if (this.classes.length <= SHAPES.length) {
      return svg("path", { class: "mark", style, d: stamps(label, points, radius) });
    }
    const text = this.namesAreMarks ? this.classes[label] : label + 1;
    return points.map(([x, y]) => svg("text", { class: "mark", style, x, y: y + 4 }, text));
  }

  rows(canvas) {
    const points = this.classes.map(() => []);
    this.spots.forEach((spot, i) => points[this.labels[i]].push(canvas.place(spot)));
    return points.map((own, label) => this.marks(label, own, this.radius));
  }

  static ringKey(kind = "") {
    return svg("path", { class: `ring ${kind}`, d: stamps(1, [[14, 10]], 7) });
  }

  rings(canvas, spots, kind = "") {
    const radius = 1.5 * this.radius + (kind ? 6 : 1.5);
    return svg("path", { class: `ring ${kind}`, d: stamps(1, spots.map(canvas.place), radius) });
  }

  // See PackFlags for the characters.
  flagged(flags) {
    return this.spots.filter((_, i) => (flags.charCodeAt(Math.floor(i / 5)) >> (i % 5)) & 1);
  }

  wrongRows(canvas, { wrong }) {
    return wrong && this.rings(canvas, this.flagged(wrong));
  }

  // Where an SVM's score lies from -1 to 1.
  marginBand({ lines, regions }) {
    if (regions) return traceBand(regions, this.ranges);
    const [a, b, c] = lines ? lines[0] : [0, 0, 0];
    const edges = [[a, b, c + 1], [-a, -b, 1 - c]];
    return {
      pieces: a || b ? [edges.reduce(clip, this.box)] : [],
      borders: edges.map((edge) => crossings(this.box, edge)),
    };
  }

  // What goes under the rows: the classes' regions, an SVM's margin and support, and hidden lines.
  background(canvas, model) {
    const outline = (kind, shapes, isClosed) => svg("path",
      { class: kind, d: shapes.map((shape) => path(shape.map(canvas.place), isClosed)).join("") });
    const band = model.has_margin && this.marginBand(model);
    const support = model.support && this.flagged(model.support).map(canvas.place);
    return [
      this.shading(canvas, model),
      band && [outline("band", band.pieces, true), outline("line margin", band.borders)],
      support && svg("path", { class: "support", d: stamps(1, support, 1.5 * this.radius + 3) }),
      model.hidden && outline("line hidden", model.hidden.map((line) => crossings(this.box, line))),
    ];
  }

  static backgroundKeys(model) {
    return [
      model.has_margin && [stroke("margin"), "margin, where the score is ±1"],
      model.support &&
        [svg("path", { class: "support", d: stamps(1, [[14, 10]], 8) }), "support row"],
      model.hidden && [stroke("hidden"), "a hidden unit's line"],
    ];
  }

  tag(canvas, [x, y], text, offset) {
    const toLeft = x > canvas.right - 90;
    const place = { x: x + (toLeft ? -offset : offset), y: Math.max(canvas.top + 14, y - offset) };
    return svg("text", { class: "tag", ...place, "text-anchor": toLeft ? "end" : "start" }, text);
  }

  // Per class, its region's pieces and their borders.
  regions({ lines, regions }) {
    if (regions) return this.classes.map((_, label) => traceRegion(regions, label, this.ranges));
    if (!lines || lines.every(([a, b, c]) => !a && !b && !c)) return [];
    const scores = lines.length === 1 ? [[0, 0, 0], lines[0]] : lines;
    return scores.map((own) => {
      const leads = scores.filter((other) => other !== own)
        .map((other) => own.map((value, k) => value - other[k]));
      const borders = leads.map((lead) =>
        crossings(leads.filter((other) => other !== lead).reduce(clip, this.box), lead));
      return { pieces: [leads.reduce(clip, this.box)], borders };
    });
  }

  shading(canvas, model) {
    return this.regions(model).map(({ pieces }, label) => svg("path", {
      class: "region",
      style: colour(label),
      d: pieces.map((piece) => path(piece.map(canvas.place), true)).join(""),
    }));
  }

  boundary(canvas, model, kind = "") {
    // Both of two classes have the same borders.
    const regions = this.regions(model).slice(this.classes.length === 2 ? 1 : 0);
    const borders = regions.flatMap((region) => region.borders);
    const d = borders.map((border) => path(border.map(canvas.place))).join("");
    return svg("path", { class: `line ${kind} ${this.classes.length > 6 ? "thin" : ""}`, d });
  }

  // An arrow from a line to its positive side.
  normal(canvas, { lines }) {
    const ends = lines && lines.length === 1 ? crossings(this.box, lines[0]) : [];
    if (ends.length < 2) return null;
    const [from, to] = ends.map(canvas.place);
    // Among many rows, it is seen better near the top.
    const share = this.spots.length <= 30 ? 0.5 : from[1] < to[1] ? 0.08 : 0.92;
    const base = from.map((value, axis) => value + share * (to[axis] - value));
    const spans = this.ranges.map(([least, most]) => most - least);
    const height = canvas.bottom - canvas.top;
    const slope = [lines[0][0] * spans[0] / canvas.width, -lines[0][1] * spans[1] / height];
    const [dx, dy] = slope.map((value) => value / Math.hypot(...slope));
    const at = (along, aside) =>
      [base[0] + along * dx - aside * dy, base[1] + along * dy + aside * dx];
    const isTrueToScale = this.view.kind === "exact" && Math.abs(spans[0] / spans[1] - 1) < 1e-6;
    const [x, y] = at(62, 0);
    return [
      svg("path", { class: "line", d: path([base, at(40, 0)]) }),
      svg("path", { class: "solid", d: path([at(50, 0), at(37, 6), at(37, -6)], true) }),
      svg("text", { class: "tag", x, y: y + 5, "text-anchor": "middle" },
        isTrueToScale || this.view.kind === "distance" ? "w" : "+"),
    ];
  }
}
