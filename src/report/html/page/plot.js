// Axes and paths. A plot is drawn at its size on the screen, so its text is legible at any width.
// The axis across may have `labels`, for the places 0, 1, 2 and so on.
/* global html, svg, number, short */
/* exported plot, path, legend, stroke */
"use strict";

function roundTicks([least, most], wanted, whole) {
  const rough = (most - least) / wanted;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(whole ? 1 : 0, power * [1, 2, 5, 10].find((k) => k * power >= rough));
  const first = Math.ceil(least / step - 1e-9);
  const length = Math.min(20, Math.floor(most / step + 1e-9) - first + 1);
  return Array.from({ length }, (_, k) => (first + k) * step);
}

function ticksOf(axis, wanted) {
  if (axis.hidden) return [];
  if (axis.labels) {
    const step = Math.ceil(axis.labels.length / wanted);
    return axis.labels.map((_, place) => place).filter((place) => place % step === 0);
  }
  if (!axis.log) return roundTicks(axis.range, wanted, axis.whole);
  return roundTicks(axis.range.map(Math.log10), wanted, true).map((power) => 10 ** power);
}

function scaleOf(axis, from, to) {
  const warp = axis.log ? Math.log10 : (value) => value;
  const [least, most] = axis.range.map(warp);
  return (value) => from + ((warp(value) - least) / (most - least)) * (to - from);
}

function path(points, closed = false) {
  const steps = points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`);
  return steps.length ? `M${steps.join("L")}${closed ? "Z" : ""}` : "";
}

function tickText(value) {
  if (Math.abs(value) < 1e6) return number(value, 9);
  return Number(value.toPrecision(12)).toExponential().replace("+", "");
}

function drawAxes(options, outer) {
  const [across, up] = options.axes;
  const upTicks = ticksOf(up, options.square ? 7 : 5);
  const left = 32 + 8 * Math.max(0, ...upTicks.map((value) => tickText(value).length));
  const width = Math.min(outer - left - 28, options.most || 1200);
  const height = options.square ? width : options.height || 210;
  const [top, bottom, right] = [10, 10 + height, left + width];
  const x = scaleOf(across, left, right);
  const y = scaleOf(up, bottom, top);
  const centred = { "text-anchor": "middle" };
  const size = { width: right + 28, height: bottom + 44 };
  const picture = svg("svg", { ...size, role: "img", "aria-label": options.name },
    ticksOf(across, Math.max(2.5, width / 70)).map((value) => [
      svg("path", { class: "grid", d: path([[x(value), top], [x(value), bottom]]) }),
      svg("text", { x: x(value), y: bottom + 18, ...centred },
        across.labels ? across.labels[value] : tickText(value))]),
    upTicks.map((value) => [
      svg("path", { class: "grid", d: path([[left, y(value)], [right, y(value)]]) }),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, tickText(value))]),
    svg("rect", { class: "frame", x: left, y: top, width, height }),
    svg("text", { x: left + width / 2, y: bottom + 38, ...centred }, short(across.name, 44)),
    svg("text", { transform: `translate(14 ${top + height / 2}) rotate(-90)`, ...centred },
      short(up.name, 44)));
  const place = ([u, v]) => [x(u), y(v)];
  return { picture, canvas: { x, y, place, left, right, top, bottom, width } };
}

// draw(canvas) returns the marks. The element's redraw() calls it again.
function plot(options, draw) {
  const holder = html("div");
  let drawnWidth = 0;
  holder.redraw = () => {
    drawnWidth = holder.clientWidth;
    if (!drawnWidth) return;
    const { picture, canvas } = drawAxes(options, drawnWidth);
    picture.append(svg("g", {}, draw(canvas)));
    holder.replaceChildren(picture);
  };
  new ResizeObserver(() => {
    if (holder.clientWidth !== drawnWidth) requestAnimationFrame(holder.redraw);
  }).observe(holder);
  return holder;
}

// A sample of a line, for a legend.
function stroke(kind) {
  return svg("path", { class: `line ${kind}`, d: "M2 10H26" });
}

function legend(entries) {
  return html("ul", { class: "legend" }, entries.filter(Boolean).map(([sample, name]) =>
    html("li", {}, svg("svg", { width: 28, height: 20, "aria-hidden": true }, sample), name)));
}
