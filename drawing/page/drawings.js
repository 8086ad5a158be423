// Drawings and charts are made on demand. Views are laid out in a worker, so that the page never waits.

/** Runs in the worker, after the layouts. */
function serveDrawings() {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  canvas.font = "100px Arial, Helvetica, 'Liberation Sans', sans-serif";
  const advances = new Map();
  typeface.advance = (character) => {
    if (!advances.has(character)) advances.set(character, canvas.measureText(character).width / 100);
    return advances.get(character);
  };
  onmessage = ({ data: [name, raw, options], ports: [reply] }) => {
    try {
      reply.postMessage({ svg: { lineDiagram, periodDiagrams, geometricDrawing }[name](readView(raw), options) });
    } catch (error) {
      reply.postMessage({ refusal: error instanceof TooLarge ? error.message : `The layout failed: ${error}` });
      if (!(error instanceof TooLarge)) throw error;
    }
  };
}

const workerSource = [document.getElementById("layouts").textContent, `(${serveDrawings})();`];
const worker = new Worker(URL.createObjectURL(new Blob(workerSource, { type: "text/javascript" })));

/** Gives {svg}, or {refusal} for a view that is too large to read. */
function layOut(name, raw, options = {}) {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
    worker.postMessage([name, raw, options], [port2]);
  });
}

const loadVega = memoized(async () => document.head.append(h("script", {}, `(() => {${await block("vega")}\n})();`)));

/** The same for a chart's {spec} or {refusal}. With `ast`, Vega needs no eval, which the page forbids. */
const renderChart = memoized(async (chart) => {
  if (!chart.spec) return chart;
  await loadVega();
  const options = { mode: "vega-lite", renderer: "none", ast: true, actions: false, defaultStyle: false, tooltip: false };
  const { view, finalize } = await vegaEmbed(h("div"), chart.spec, options);
  return { svg: await view.toSVG().finally(finalize) };
});
