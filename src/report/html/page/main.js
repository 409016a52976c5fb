// Puts the page together from whatever the report has.
/* global report, html, count, definitions, stroke, Scene, Player */
/* global proofsSection, scorecardSection, qualitySection, runsSection */
/* global cardSection, calibrationSection, cutOffSection */
"use strict";

function modelSection() {
  const { model } = report;
  const scene = new Scene(report.view);
  return html("section", {}, html("h2", {}, "The rows and the model"), scene.figure(
    (canvas) => scene.background(canvas, model),
    (canvas) => [scene.wrongRows(canvas, model), scene.boundary(canvas, model),
      scene.normal(canvas, model)],
    [[Scene.ringKey(), "predicted wrongly"], [stroke(""), "boundary"]]));
}

function contentsNote() {
  if (report.card && report.card.columns.some((column) => column.is_text)) {
    return "This page contains no rows of the data, but lists words that five or more rows have.";
  }
  if (!report.view && !report.proofs) return "This page contains no rows of the data.";
  const { kind, rows } = report.view || report.proofs[0].view;
  const what = ["exact", "line"].includes(kind) ? "their values" : "their places in the picture";
  const revealsRows = (report.frames || []).some(({ after }) => after.weights || after.planes);
  return `This page contains ${count(rows.length)} rows of the data: their labels and ${what}. ` +
    (revealsRows ? "The weights before and after an update also show that row's values." : "");
}

function markCommands(piece, i) {
  return i % 2 ? html("code", {}, piece) : piece;
}

function cardSections() {
  const { quality } = report;
  return [quality && qualitySection(), cardSection(),
    quality && quality.deciles && [calibrationSection(), cutOffSection()]];
}

function otherSections(player) {
  return [player ? player.elements : report.model && modelSection(),
    report.proofs && proofsSection(),
    report.runs && runsSection(),
    report.scorecard && scorecardSection(),
    report.quality && qualitySection()];
}

function render() {
  const player = report.frames && report.frames.length > 0 && new Player();
  const facts = report.facts.map(({ name, text }) =>
    [name, name === "Next" ? text.split("`").map(markCommands) : text]);
  document.title = `${report.file} · novikoff`;
  document.getElementById("page").replaceChildren(html("div", {},
    html("header", {}, html("p", { class: "note" }, `novikoff · ${report.file}`),
      html("h1", {}, report.headline),
      definitions([...facts, ["Contents", contentsNote()]], "facts"),
      report.notes.length > 0 && html("ul", { class: "card notes", "aria-label": "Notes" },
        report.notes.map((note) => html("li", {}, note.split("`").map(markCommands))))),
    report.card ? cardSections() : otherSections(player),
    html("footer", {}, `Made by novikoff ${report.version}.`)));
  // Only now does the table have a size to scroll by.
  if (player) player.show(player.position);
}

render();
