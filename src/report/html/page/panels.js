// A linear model's points, the confusion matrix, the ROC curve and the histograms of repeated runs.
/* global report, html, svg, number, count, percent, colour, table, plot, path, legend, stroke */
/* exported heading, signed, effectBar, scorecardSection, qualitySection, runsSection */
"use strict";

function heading(scope, text) {
  return html("th", { scope, class: "left" }, text);
}

function signed(value, digits = 4) {
  return (value > 0 ? "+" : "") + number(value, digits);
}

function effectBar(effect, largest) {
  const side = effect > 0 ? "left" : "right";
  const size = `${side}: 50%; width: ${(48 * Math.abs(effect)) / largest}%`;
  return html("td", { class: "effect", title: signed(effect) },
    html("span", { style: `${size}; ${colour(Number(effect > 0))}` }));
}

function scorecardSection() {
  const { lines, biases, digits, all_lines: all, zero_is_positive: reaches } = report.scorecard;
  const { classes } = report;
  const points = (value) => signed(value, digits);
  const isBinary = classes.length === 2;
  const hasBars = isBinary && "effect" in lines[0];
  const largest = Math.max(...lines.map((line) => Math.abs(line.effect))) || 1;
  const rows = lines.map((line, i) => [
    heading("row", i > 0 && lines[i - 1].column === line.column ? "" : line.column),
    html("td", { class: "left" }, line.category || "per unit"),
    ...line.points.map(points),
    ...(hasBars ? [effectBar(line.effect, largest)] : []),
  ]);
  if (!isBinary) rows.push([heading("row", "Bias"), "", ...biases.map(points)]);
  const towards = html("th", { scope: "col", style: "text-align: center" },
    `← ${classes[0]} · ${classes[1]} →`);
  const headings = [heading("col", "Column"), heading("col", "Value"),
    ...(isBinary ? ["Points"] : classes), ...(hasBars ? [towards] : [])];
  return html("section", {}, html("h2", {}, "Scorecard"),
    html("p", {}, isBinary
      ? `Add up a row's points. If they ${reaches ? "reach" : "exceed"} the threshold of ` +
        `${number(-biases[0], digits)}, the model predicts ${classes[1]}; otherwise ${classes[0]}.`
      : "Add up a row's points for each class. The model predicts the class with the most."),
    table("Scorecard", headings, rows),
    html("p", { class: "note" },
      hasBars && "A bar shows the effect of one standard deviation more of a number, or of a " +
        "category against its column's average. ",
      lines.length < all && `These are the weightiest ${lines.length} of ${count(all)} lines.`));
}

function confusionTable({ confusion, precision, recall }) {
  const { classes } = report;
  const rows = confusion.map((counts, truth) => {
    const total = counts.reduce((sum, value) => sum + value) || 1;
    const cell = (value, label) => html("td", {
      class: label === truth ? "hit" : "",
      style: `background: rgb(70 140 220 / ${(35 * value) / total}%)`,
    }, count(value));
    return [heading("row", classes[truth]), ...counts.map(cell), percent(recall[truth])];
  });
  rows.push([heading("row", "Precision"), ...precision.map(percent), ""]);
  const headings = [heading("col", "True ↓ Predicted →"), ...classes, "Recall"];
  return table("Confusion matrix", headings, rows);
}

function rocFigure({ roc, roc_auc: area, operating_point: point }) {
  const axes = ["False", "True"].map((kind) => ({ name: `${kind} positive rate`, range: [0, 1] }));
  const dot = ([cx, cy]) => svg("circle", { class: "solid", cx, cy, r: 5 });
  return html("div", {}, html("h3", {}, `ROC curve: the area under it is ${area.toFixed(3)}`),
    plot({ name: "ROC curve", axes, square: true, most: 340 }, (canvas) => [
      svg("path", { class: "line before", d: path([[0, 0], [1, 1]].map(canvas.place)) }),
      svg("path", { class: "line series", d: path(roc.map(canvas.place)) }),
      dot(canvas.place(point)),
    ]),
    legend([[dot([14, 10]), "the model's threshold"], [stroke("before"), "guessing"]]));
}

function qualitySection() {
  const { quality } = report;
  return html("section", {},
    html("h2", {}, `Results on the ${count(quality.rows)} ${quality.rows_name} rows`),
    html("div", { class: "columns" },
      html("div", {}, html("h3", {}, "Confusion matrix"), confusionTable(quality),
        "log_loss" in quality && html("p", {}, `The log loss is ${quality.log_loss.toFixed(3)}`,
          quality.ks ? `, and the KS statistic ${quality.ks.toFixed(3)}.` : ".")),
      quality.roc && rocFigure(quality)));
}

function histogram([field, name]) {
  const { runs } = report;
  const { from, width, counts } = runs[`${field}_histogram`];
  const figures = ["mean", "median", "sd"].map((kind) => number(runs[`${kind}_${field}`]));
  const axes = [{ name, range: [from, from + width * counts.length] },
    { name: "Runs", range: [0, 1.05 * Math.max(...counts)], whole: true }];
  const bars = (canvas) => counts.map((runCount, bin) => {
    const [x, y] = canvas.place([from + bin * width, runCount]);
    const size = { width: canvas.width / counts.length - 2, height: canvas.bottom - y };
    return svg("rect", { class: "bar", style: colour(1), x: x + 1, y, ...size });
  });
  return html("div", {},
    html("h3", {}, `${name}: mean ${figures[0]}, median ${figures[1]}, sd ${figures[2]}`),
    plot({ name: `Histogram: ${name}`, axes }, bars));
}

function runsSection() {
  const measures = [["updates", "Updates"], ["test_error", "Test error"],
    ["training_error", "Training error"]];
  const varied = measures.filter(([field]) => report.runs[`sd_${field}`] > 0 &&
    report.runs[`${field}_histogram`].counts.length);
  return html("section", {},
    html("h2", {}, `${count(report.runs.count)} runs, each with its own seed`),
    varied.length ? html("div", { class: "columns" }, varied.slice(0, 2).map(histogram))
      : html("p", {}, "They all had the same updates and errors."));
}
