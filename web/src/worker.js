// Runs in the Worker, after the engine's own script. It only passes messages on.
/* global createEngine */
const ready = createEngine().then((engine) => new engine.Lab());

self.onmessage = async ({ data: request }) => {
  try {
    const lab = await ready;
    const text = lab.answer(request);
    const numbers = lab.numbers().slice();
    self.postMessage({ text, numbers }, [numbers.buffer]);
  } catch (error) {
    const text = JSON.stringify({ error: { text: `The engine stopped (${error}). Reload the page.`, line: 0 } });
    self.postMessage({ text, numbers: new Float64Array() });
  }
};
