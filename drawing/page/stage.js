// A frame in which a drawing or chart is panned, zoomed and picked from, by pointer or keyboard.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LARGEST_FIT = 1.3;
const LARGEST_ZOOM = 5;
const DRAG_FROM = 5; // pixels; a shorter move is a click

function middleOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

class Stage {
  /** `pick` is called with the element that was chosen among those that match `pickable`. */
  constructor(label, { pickable = ":not(*)", pick } = {}) {
    Object.assign(this, { label, pickable, pick, pointers: new Map() });
    this.frame = h("div.frame", {
      tabindex: 0,
      role: "application",
      "aria-label": `${label}. Arrows move, Enter selects, plus and minus zoom, 0 fits.`,
      onkeydown: (event) => this.key(event),
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.drag(event),
      onpointerup: (event) => this.release(event),
      onpointercancel: (event) => this.pointers.delete(event.pointerId),
    });
    this.frame.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    const tool = (text, title, onclick) => h("button", { title, "aria-label": title, onclick }, text);
    this.tools = h(
      "div.tools",
      {},
      tool("−", "Zoom out", () => this.zoom(1 / 1.4)),
      tool("+", "Zoom in", () => this.zoom(1.4)),
      tool("Fit", "Fit the whole drawing", () => this.fit()),
      tool("SVG", "Save as SVG", () => this.save()),
    );
    this.element = h("div.stage", {}, this.frame, this.tools);
    new ResizeObserver(() => this.svg && (this.fitted ? this.fit() : this.move(0, 0))).observe(this.frame);
  }

  /** Shows {svg} or {refusal} once it is there, unless another has been asked for since. */
  async show(coming) {
    this.coming = coming;
    this.element.setAttribute("aria-busy", true);
    const { svg, refusal } = await coming;
    if (this.coming !== coming) return false;
    this.element.removeAttribute("aria-busy");
    this.markup = svg;
    this.svg = svg && new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    this.element.classList.toggle("refused", !svg);
    fill(this.frame, this.svg || h("p.refusal", { role: "status" }, refusal));
    if (!svg) return false;
    [this.width, this.height] = ["width", "height"].map((side) => Number(this.svg.getAttribute(side)));
    this.frame.style.setProperty("--shape", `${this.width} / ${this.height}`);
    this.frame.style.setProperty("--tallest", `${this.height * LARGEST_FIT}px`);
    for (const element of this.targets()) {
      element.setAttribute("tabindex", -1);
      element.setAttribute("role", "button");
    }
    this.fit();
    return true;
  }

  targets() {
    return [...this.frame.querySelectorAll(this.pickable)];
  }

  fittingScale() {
    return Math.min(LARGEST_FIT, this.frame.clientWidth / this.width, this.frame.clientHeight / this.height) || 1;
  }

  fit() {
    Object.assign(this, { scale: this.fittingScale(), x: 0, y: 0 });
    this.move(0, 0);
  }

  /** (x, y) is how far the drawing's middle lies from the frame's. Its edges stay within reach. */
  move(dx, dy) {
    if (!this.svg) return;
    const { clientWidth, clientHeight } = this.frame;
    const [width, height] = [this.width * this.scale, this.height * this.scale];
    const [slackX, slackY] = [Math.max(width, clientWidth) / 2, Math.max(height, clientHeight) / 2];
    this.x = clamp(this.x + dx, -slackX, slackX);
    this.y = clamp(this.y + dy, -slackY, slackY);
    this.fitted = this.scale === this.fittingScale() && !this.x && !this.y;
    this.frame.classList.toggle("moved", !this.fitted);
    const [left, top] = [this.x + (clientWidth - width) / 2, this.y + (clientHeight - height) / 2];
    this.svg.style.cssText = `width:${width}px;height:${height}px;left:${left}px;top:${top}px`;
  }

  zoom(factor, fixed = middleOf(this.frame)) {
    if (!this.svg) return;
    const scale = clamp(this.scale * factor, this.fittingScale(), LARGEST_ZOOM);
    if (scale === this.fittingScale()) return this.fit();
    const [middle, grown] = [middleOf(this.frame), scale / this.scale - 1];
    this.scale = scale;
    this.move((middle.x + this.x - fixed.x) * grown, (middle.y + this.y - fixed.y) * grown);
  }

  /** Pans just enough to bring an element into the frame. */
  reveal(element) {
    const [inner, outer] = [element, this.frame].map((one) => one.getBoundingClientRect());
    const shift = (low, high) => Math.max(0, outer[low] - inner[low]) + Math.min(0, outer[high] - inner[high]);
    if (!this.fitted) this.move(shift("left", "right"), shift("top", "bottom"));
  }

  /** The wheel scrolls the page, as everywhere. With Ctrl, which a touchpad's pinch also sets, it zooms. */
  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 100), event);
  }

  press({ pointerId, button, x, y, target }) {
    if (button || !this.svg) return;
    this.pressed = this.pointers.size ? null : { x, y, target };
    this.pointers.set(pointerId, { x, y });
    this.frame.setPointerCapture(pointerId);
  }

  drag({ pointerId, x, y }) {
    const from = this.pointers.get(pointerId);
    if (!from || (this.pressed && distance(this.pressed, { x, y }) < DRAG_FROM)) return;
    this.pressed = null;
    const other = [...this.pointers.values()].find((pointer) => pointer !== from);
    this.pointers.set(pointerId, { x, y });
    if (other) this.zoom(distance({ x, y }, other) / (distance(from, other) || 1), other);
    else this.move(x - from.x, y - from.y);
  }

  release({ pointerId }) {
    if (this.pointers.delete(pointerId) && this.pressed) this.pick?.(this.pressed.target.closest(this.pickable));
  }

  key(event) {
    const { key, target } = event;
    const [arrow, targets] = [ARROWS[key], this.targets()];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow && (event.shiftKey || !targets.length)) this.move(-60 * arrow[0], -60 * arrow[1]);
    else if (arrow) this.step(targets, target, arrow);
    else if (key === "+" || key === "=") this.zoom(1.4);
    else if (key === "-") this.zoom(1 / 1.4);
    else if (key === "0") this.fit();
    else if ((key === "Enter" || key === " ") && targets.includes(target)) this.pick(target);
    else return;
    event.preventDefault();
  }

  /** Moves the focus to the nearest target in an arrow's direction. */
  step(targets, from, [dx, dy]) {
    const origin = middleOf(from);
    const cost = (target) => {
      const { x, y } = middleOf(target);
      const ahead = (x - origin.x) * dx + (y - origin.y) * dy;
      return ahead > 1 ? ahead + 3 * Math.abs((x - origin.x) * dy + (y - origin.y) * dx) : Infinity;
    };
    const next = from === this.frame ? targets[0] : cheapest([from, ...targets], cost);
    next.focus({ preventScroll: true });
    this.reveal(next);
  }

  save() {
    const href = URL.createObjectURL(new Blob([this.markup], { type: "image/svg+xml" }));
    h("a", { href, download: `${shorten(this.label)}.svg` }).click();
  }
}
