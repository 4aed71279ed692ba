/** @import uPlot from "../vendor/uplot.js" */

/** A finger that moves less than this many pixels has tapped. */
const TAP_PIXELS = 10;
/** A mouse that moves less than this has clicked. */
export const DRAG_PIXELS = 5;

/** Zooms a chart to whole commits. */
export class Zoom {
  /** @param {uPlot} plot @param {number[]} positions Those of its commits, in order. */
  constructor(plot, positions) {
    this.plot = plot;
    this.positions = positions;
  }

  /** The indices of the first and the last commit that show. */
  get range() {
    const { min = 0, max = Infinity } = this.plot.scales.x;
    return [this.positions.findIndex((one) => one >= min), this.positions.findLastIndex((one) => one <= max)];
  }

  /** Shows at least two commits. A range beyond either end slides back. @param {number} first @param {number} last */
  show(first, last) {
    const latest = this.positions.length - 1;
    const length = Math.min(latest, Math.max(1, last - first));
    const start = Math.max(0, Math.min(first, latest - length));
    if (length > 0)
      this.plot.setScale("x", { min: this.positions[start], max: this.positions[start + length] });
  }

  /** @param {number} factor Below 1 zooms in. @param {number} [centre] The commit that stays where it is. */
  by(factor, centre = undefined, [first, last] = this.range) {
    const fixed = Math.max(first, Math.min(last, centre ?? last));
    const start = Math.round(fixed - (fixed - first) * factor);
    this.show(start, start + Math.round((last - first) * factor));
  }

  /** Slides the view until this commit is in it. @param {number} index */
  reveal(index) {
    const [first, last] = this.range;
    const shift = Math.min(0, index - first) + Math.max(0, index - last);
    if (shift !== 0) this.show(first + shift, last + shift);
  }
}

/**
 * uPlot knows only the mouse. One finger drags out a range as the mouse does, and two pinch.
 * @param {Zoom} zoom @param {(index: number) => void} tapped
 */
function followTouches(zoom, tapped) {
  const { plot } = zoom;
  /** @param {TouchList} touches */
  const placesOf = (touches) =>
    [...touches].map(({ clientX }) => clientX - plot.over.getBoundingClientRect().left);
  /** @param {number} left @param {number} width */
  const select = (left, width) =>
    plot.setSelect({ left, width, top: 0, height: plot.over.clientHeight }, false);
  /** @type {number[]} */
  let start = [];
  let range = zoom.range;
  let centre = 0;
  let top = 0;

  plot.over.addEventListener(
    "touchstart",
    (event) => {
      start = placesOf(event.touches);
      top = event.touches[0].clientY;
      range = zoom.range;
      centre = plot.posToIdx((start[0] + start[start.length - 1]) / 2);
      select(0, 0);
    },
    { passive: true },
  );
  plot.over.addEventListener(
    "touchmove",
    (event) => {
      const now = placesOf(event.touches);
      const [across, down] = [now[0] - start[0], event.touches[0].clientY - top].map(Math.abs);
      // A finger that sets off up or down scrolls the page.
      if (start.length === 1 && plot.select.width === 0 && down > across) start = [];
      if (start.length > 0 && event.cancelable) event.preventDefault();
      if (start.length === 1) select(Math.min(start[0], now[0]), across);
      if (start.length !== 2 || now.length !== 2) return;
      const [before, after] = [start, now].map(([a, b]) => Math.max(TAP_PIXELS, Math.abs(a - b)));
      zoom.by(before / after, centre, range);
    },
    { passive: false },
  );
  plot.over.addEventListener("touchend", (event) => {
    // Otherwise the browser would go on to send a click.
    if (event.cancelable) event.preventDefault();
    const [end] = placesOf(event.changedTouches);
    select(0, 0);
    if (start.length === 1 && Math.abs(end - start[0]) < TAP_PIXELS) tapped(plot.posToIdx(end));
    else if (start.length === 1)
      zoom.show(plot.posToIdx(Math.min(start[0], end)), plot.posToIdx(Math.max(start[0], end)));
    start = [];
  });
}

/**
 * The keyboard, clicks and touches.
 * @param {HTMLElement} element @param {Zoom} zoom
 * @param {(position: number) => void} show Told of the commit that Enter would open.
 * @param {(position: number) => void} open
 */
export function followInput(element, zoom, show, open) {
  const { plot, positions } = zoom;
  /** @type {number | undefined} */
  let chosen;
  const current = () => Math.max(zoom.range[0], Math.min(zoom.range[1], chosen ?? Infinity));
  const showCurrent = () => show(positions[current()]);
  plot.hooks.setCursor = [
    ({ cursor }) => {
      chosen = cursor.idx ?? chosen;
      showCurrent();
    },
  ];
  plot.hooks.setScale?.push(showCurrent);
  /** @param {number} index */
  function point(index) {
    const position = positions[(chosen = Math.max(0, Math.min(positions.length - 1, index)))];
    zoom.reveal(chosen);
    // uPlot changes its scales in a microtask.
    queueMicrotask(() => plot.setCursor({ left: Math.max(0, plot.valToPos(position, "x")), top: 10 }));
  }
  /** @param {number} factor */
  function zoomBy(factor) {
    const index = current();
    zoom.by(factor, index);
    queueMicrotask(() => point(index));
  }
  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => point(current() - 1),
    ArrowRight: () => point(current() + 1),
    "+": () => zoomBy(0.5),
    "=": () => zoomBy(0.5),
    "-": () => zoomBy(2),
    0: () => zoom.show(0, Infinity),
    Enter: () => open(positions[current()]),
  };
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  });

  let pressedAt = 0;
  plot.over.addEventListener("mousedown", ({ clientX }) => (pressedAt = clientX));
  plot.over.addEventListener("click", ({ clientX }) => {
    const index = plot.posToIdx(clientX - plot.over.getBoundingClientRect().left);
    if (Math.abs(clientX - pressedAt) < DRAG_PIXELS) open(positions[index]);
  });
  // A finger cannot hover, so its first tap only points.
  followTouches(zoom, (index) => (index === chosen ? open(positions[index]) : point(index)));
}
