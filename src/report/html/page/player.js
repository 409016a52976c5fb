// Steps through the updates. Position 0 is the start, and the last is the model that was returned.
/* global report, html, number, count, tuple, table, definitions, stroke, Scene */
/* global learningCurves, theoremSection */
/* exported Player */
"use strict";

function weightsText(model) {
  const plane = (weights, bias) =>
    [`w = ${tuple(weights)}, `, html("span", { class: "unbroken" }, `b = ${number(bias)}`)];
  if (model.weights) return plane(model.weights, model.bias);
  return model.planes && model.planes.map((weights, label) =>
    html("div", {}, `${report.classes[label]}: `, plane(weights, model.biases[label])));
}

class Player {
  constructor() {
    const { frames, algorithm } = report;
    const endsOnLastFrame = ["pla", "dual"].includes(algorithm) &&
      frames[frames.length - 1].update === report.updates;
    this.last = frames.length + (endsOnLastFrame ? 0 : 1);
    this.keptName = algorithm === "pocket" ? "the pocket" : "the mean so far";
    this.scene = new Scene(report.view);
    this.state = html("div", { class: "card state", id: "state", "aria-live": "polite" });
    this.table = this.updatesTable();
    const now = () => this.frame;
    this.followers = [learningCurves(now, this.keptName)];
    if (report.theorem) this.followers.push(theoremSection(now));

    const isSampled = frames.length < report.updates;
    this.elements = [
      html("section", {}, html("h2", {}, "The learning, update by update"),
        html("div", { class: "columns" }, this.figure(),
          html("div", {}, this.controls(), this.state, this.table,
            isSampled && html("p", { class: "note" }, `This is a sample of ${frames.length} ` +
              `of the ${count(report.updates)} updates. It thins out as the run goes on.`)))),
      this.followers.map((follower) => follower.element),
    ];
    this.show(this.last);
  }

  get frame() {
    return report.frames[this.position - 1];
  }

  get model() {
    if (this.position === 0) return report.frames[0].before || {};
    return this.frame ? this.frame.after : report.model;
  }

  figure() {
    const { scene } = this;
    const first = report.frames[0];
    const hasLine = first.before && report.classes.length === 2;
    const inFront = (canvas) => {
      const { frame, model } = this;
      const isInView = frame && frame.spot.every((value, axis) =>
        value >= scene.ranges[axis][0] && value <= scene.ranges[axis][1]);
      return [
        scene.wrongRows(canvas, model),
        frame && hasLine && scene.boundary(canvas, frame.before, "before"),
        frame && frame.kept && scene.boundary(canvas, frame.kept, "kept"),
        scene.boundary(canvas, model),
        scene.normal(canvas, model),
        isInView && [
          scene.marks(frame.label, [canvas.place(frame.spot)], Math.max(5, scene.radius)),
          scene.rings(canvas, [frame.spot], "current"),
          scene.tag(canvas, canvas.place(frame.spot), `row ${frame.row}`, scene.radius + 10)],
      ];
    };
    return scene.figure((canvas) => scene.background(canvas, this.model), inFront, [
      [Scene.ringKey(), "predicted wrongly"],
      [Scene.ringKey("current"), "the row corrected"],
      [stroke(""), "boundary"],
      hasLine && [stroke("before"), "before the update"],
      first.kept && [stroke("kept"), this.keptName],
    ]);
  }

  controls() {
    const moveTo = (target) => () => {
      this.pause();
      this.show(Math.max(0, Math.min(this.last, target())));
    };
    const button = (name, target) => html("button", { click: moveTo(target) }, name);
    this.playButton = html("button",
      { class: "primary", click: () => (this.timer ? this.pause() : this.play()) }, "Play");
    this.slider = html("input", { type: "range", min: 0, max: this.last, "aria-label": "Update",
      input: moveTo(() => this.slider.valueAsNumber) });
    return html("div", { class: "controls" }, this.playButton, button("Start", () => 0),
      button("Back", () => this.position - 1), button("Step", () => this.position + 1),
      button("End", () => this.last), this.slider);
  }

  play() {
    this.playButton.textContent = "Pause";
    // A screen reader could not keep up.
    this.state.setAttribute("aria-live", "off");
    this.timer = setInterval(() => {
      this.show(this.position + 1);
      if (this.position === this.last) this.pause();
    }, Math.max(120, Math.min(1000, 20000 / this.last)));
    if (this.position === this.last) this.show(0);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.playButton.textContent = "Play";
    this.state.setAttribute("aria-live", "polite");
  }

  updatesTable() {
    const first = report.frames[0];
    const hasWeights = first.after.weights && first.after.weights.length <= 3;
    const columns = [
      ["Update", (frame) => count(frame.update)],
      ["Row", (frame) => count(frame.row)],
      ["Label", (frame) => report.classes[frame.label]],
      first.alpha && ["α", (frame) => tuple(frame.alpha)],
      hasWeights && ["w", (frame) => tuple(frame.after.weights)],
      hasWeights && ["b", (frame) => number(frame.after.bias)],
      ["Errors", (frame) => count(frame.after.errors)],
      report.algorithm === "pocket" && ["Pocket", (frame) => count(frame.kept.errors)],
    ].filter(Boolean);
    const element = table("The updates", columns.map(([name]) => name),
      report.frames.map((frame) => columns.map(([, text]) => text(frame))), "updates");
    this.tableRows = Array.from(element.querySelectorAll("tbody tr"));
    this.tableRows.forEach((row, i) => row.addEventListener("click", () => {
      this.pause();
      this.show(i + 1);
    }));
    return element;
  }

  describe() {
    const { frame, model } = this;
    const line = (name, text) => text && [name, text];
    const errors = (of) => `${count(of.errors)} of ${count(report.view.rows.length)} rows` +
      (report.view.rows.length < report.view.all_rows ? " drawn" : "");
    if (this.position === 0) return ["The start", "", [line("Weights", weightsText(model))]];
    if (!frame) {
      const origins = {
        pocket: "These are the weights in the pocket: the best that were met.",
        averaged: "This is the mean of the weights over all row visits.",
        voted: "This is the vote of all the weights that were met.",
        svm: "The support rows are those whose α is above 0. Only they make up the weights.",
      };
      return ["The result", origins[report.algorithm] || "",
        [line("Weights", weightsText(model)), ["Errors", errors(model)]]];
    }
    const keptName = report.algorithm === "pocket" ? "Pocket" : "Mean";
    const cause = {
      averaged: "is wrong or too close",
      voted: "is wrong or too close",
      adaline: "draws its score towards its label",
      svm: "takes the α that brings it closest to the margin",
    }[report.algorithm] || "is a mistake";
    return [
      `Update ${count(frame.update)} of ${count(report.updates)}`,
      `In epoch ${count(frame.epoch)}, row ${count(frame.row)}, of class ` +
        `${report.classes[frame.label]}, ${cause}.`,
      [
        frame.before && line("Before", weightsText(frame.before)),
        line("After", weightsText(model)),
        frame.alpha && ["α", tuple(frame.alpha)],
        ["Errors", errors(model)],
        frame.kept && line(keptName, weightsText(frame.kept)),
        frame.kept && [`${keptName}'s errors`, errors(frame.kept)],
      ],
    ];
  }

  show(position) {
    this.position = position;
    const [title, sentence, lines] = this.describe();
    const isFlat = this.model.weights && this.model.weights.every((weight) => weight === 0);
    this.state.replaceChildren(html("h3", {}, title),
      html("p", {}, sentence, isFlat && " With w = 0 there is no boundary to draw."),
      definitions(lines));
    this.slider.value = position;
    this.slider.setAttribute("aria-valuetext", title);
    this.tableRows.forEach((row, i) => row.setAttribute("aria-current", i === position - 1));
    const row = this.tableRows[Math.min(position, this.tableRows.length) - 1];
    this.table.scrollTop = row ? row.offsetTop - this.table.clientHeight / 2 : 0;
    this.scene.plot.redraw();
    this.followers.forEach((follower) => follower.redraw());
  }
}
