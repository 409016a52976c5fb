// Whether a scorecard's probabilities are true, and what other cut-offs would do.
/* global report, html, svg, count, percent, table, definitions, plot, path, legend, stroke */
/* global heading */
/* exported calibrationSection, cutOffSection */
"use strict";

function calibrationSection() {
  const { deciles } = report.quality;
  const spots = deciles.map((decile) => [decile.mean_probability, decile.positives / decile.rows]);
  const top = Math.min(1, 1.1 * Math.max(...spots.flat()));
  const axes = ["Predicted", "Actual"].map((kind) =>
    ({ name: `${kind} share of ${report.classes[1]}`, range: [0, top] }));
  const dot = ([cx, cy]) => svg("circle", { class: "solid", cx, cy, r: 4.5 });
  const rows = deciles.map((decile, k) =>
    [heading("row", k + 1), count(decile.rows), ...spots[k].map(percent)]);
  return html("section", {}, html("h2", {}, "Calibration"),
    html("p", {}, "The rows are cut into tenths by their probability. Where the probabilities " +
      "are true, the dots lie on the diagonal."),
    html("div", { class: "columns" },
      html("div", {}, plot({ name: "Calibration", axes, square: true, most: 340 }, (canvas) => [
        svg("path", { class: "line before", d: path([[0, 0], [top, top]].map(canvas.place)) }),
        svg("path", { class: "line series", d: path(spots.map(canvas.place)) }),
        spots.map(canvas.place).map(dot)])),
      table("Deciles", [heading("col", "Decile"), "Rows", "Predicted", "Actual"], rows)));
}

function cutOffSection() {
  const { confusion, cut_offs: others, rows } = report.quality;
  const { threshold } = report.card;
  const [negative, positive] = report.classes;
  const positives = confusion[1][0] + confusion[1][1];
  const own = { threshold, true_positives: confusion[1][1], false_positives: confusion[0][1] };
  const outcomes = [own, ...others.filter((other) => Math.abs(other.threshold - threshold) > 1e-9)]
    .sort((a, b) => a.threshold - b.threshold);
  const flagged = (outcome) => outcome.true_positives + outcome.false_positives;
  const recall = (outcome) => outcome.true_positives / positives;
  const precision = (outcome) =>
    (flagged(outcome) ? outcome.true_positives / flagged(outcome) : null);

  const figures = html("div", { class: "card", "aria-live": "polite" });
  const slider = html("input", { type: "range", min: 0, max: outcomes.length - 1,
    value: outcomes.indexOf(own), "aria-label": "Cut-off", input: () => show() });
  const axes = [{ name: "Cut-off", range: [0, 1] }, { name: "Share", range: [0, 1] }];
  const chart = plot({ name: "Recall and precision by cut-off", axes }, (canvas) => {
    const curve = (kind, valueOf) => svg("path", { class: `line ${kind}`,
      d: path(outcomes.filter((outcome) => valueOf(outcome) !== null)
        .map((outcome) => canvas.place([outcome.threshold, valueOf(outcome)]))) });
    const x = canvas.x(outcomes[slider.value].threshold);
    return [curve("series", recall), curve("kept", precision),
      svg("path", { class: "ring current", d: path([[x, canvas.top], [x, canvas.bottom]]) })];
  });
  function show() {
    const outcome = outcomes[slider.value];
    const missed = positives - outcome.true_positives;
    const alarms = outcome.false_positives;
    const passed = rows - flagged(outcome);
    slider.setAttribute("aria-valuetext", percent(outcome.threshold));
    figures.replaceChildren(definitions([
      ["Cut-off", percent(outcome.threshold) + (outcome === own ? ", the model's own" : "")],
      [`Predicted ${positive}`, `${count(rows - passed)} rows (${percent(1 - passed / rows)})`],
      ["Recall", `${percent(recall(outcome))}; ${count(missed)} missed`],
      ["Precision", `${percent(precision(outcome))}; ${count(alarms)} false alarms`],
      [`Predicted ${negative}`,
        passed ? `${count(passed)} rows, ${percent(missed / passed)} wrongly` : "no rows"],
      ["Accuracy", percent(1 - (missed + alarms) / rows)]]));
    chart.redraw();
  }
  show();
  return html("section", {}, html("h2", {}, "Choosing the cut-off"),
    html("p", {}, `A row is predicted ${positive} if its probability reaches the cut-off. ` +
      "The slider shows what another would do; the threshold option sets it."),
    html("div", { class: "controls" }, slider),
    html("div", { class: "columns" }, figures, html("div", {}, chart,
      legend([[stroke("series"), "recall"], [stroke("kept"), "precision"]]))));
}
