// The entry point for drawing/engine.py. The report calls the same three drawings directly.

const DRAWINGS = { lineDiagram, periodDiagrams, geometricDrawing };

function drawForPython(name, view, { seed, highlight }, advances) {
  typeface.advance = (character) => advances[character] ?? 1;
  try {
    return { svg: DRAWINGS[name](readView(view), { seed, highlight: highlight && readMotif(highlight) }) };
  } catch (error) {
    if (error instanceof TooLarge) return { refusal: error.message };
    throw error;
  }
}
