// Paints a drawing: see components/shell/drawing.py.
(() => {
  const clientside = (window.dash_clientside ??= {});
  const app = (clientside.shortlist ??= {});
  const MOVING = ["x", "y", "text", "textposition", "textfont", "customdata"];
  const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
  const written = new WeakMap(); // by element
  let nextFrame; // until then, Plotly would queue another move, which a whole figure could overtake

  const only = (trace, isKept) => Object.fromEntries(Object.entries(trace).filter(([key]) => isKept(key)));

  // Text that is the same is left alone, or a screen reader would say it again.
  function write(element, content) {
    if (written.get(element) === JSON.stringify(content)) return;
    written.set(element, JSON.stringify(content));
    const link = ({ children, ...attributes }) => Object.assign(document.createElement("a"), attributes, { textContent: children });
    element.replaceChildren(...content.map((part) => (part.props ? link(part.props) : part)));
  }

  // Moving the marks takes Plotly a third as long as drawing the axes too. `meta` stays with the plot that it drew.
  function plot(id, { data, layout }) {
    const meta = JSON.stringify([layout, data.map((trace) => only(trace, (key) => !MOVING.includes(key)))]);
    const shown = document.querySelector(`#${id} .js-plotly-plot`);
    if (shown?.layout?.meta !== meta) return clientside.set_props(id, { figure: { data, layout: { ...layout, meta } } });
    Plotly.animate(shown, { data: data.map((trace) => only(trace, (key) => MOVING.includes(key))) }, AT_ONCE);
  }

  function paint({ figures, texts, hidden }) {
    for (const [id, figure] of Object.entries(figures)) plot(id, figure);
    for (const [id, content] of Object.entries(texts)) write(document.getElementById(id), content);
    for (const [id, isHidden] of Object.entries(hidden)) document.getElementById(id).hidden = isHidden;
    nextFrame = new Promise(requestAnimationFrame);
  }

  // `isWanted` is false once the reader has left the page.
  app.draw = async (page, view, isWanted) => {
    const answer = await app
      .post(`drawing/${page}`, view)
      .then((response) => response.json())
      .catch((error) => ({ problem: `${error.message} The page was not updated. Reload it.` }));
    await nextFrame;
    if (!isWanted()) return;
    if (answer.isStale) app.again(); // the page itself then says why, and opens what it can
    else if (answer.problem) app.tell(answer.problem, "halts");
    else paint(answer);
  };
})();
