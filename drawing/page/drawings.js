// Views are laid out on demand, in a worker, so that the page never waits for a drawing.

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
