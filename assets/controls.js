// Small jobs that the components leave to the page: messages, uploading, picking and labelling.
(() => {
  const clientside = (window.dash_clientside ??= {});
  const app = (clientside.shortlist ??= {});

  // Mirrors `notice` in components/shell/notices.py.
  function tell(text, kind = "") {
    const element = (type, props) => ({ namespace: "dash_html_components", type, props });
    const children = [element("P", { children: text }), element("Button", { className: "dismiss", children: "Close" })];
    clientside.set_props("notice", { children: element("Div", { className: `notice problem ${kind}`, children }) });
  }

  Object.assign(app, {
    tell,

    takeFiles(fromMasthead, fromPickers, namesInMasthead, namesInPickers, limit) {
      const ids = ["upload", ...clientside.callback_context.inputs_list[1].map(({ id }) => id)];
      const at = [fromMasthead, ...fromPickers].findIndex(Boolean);
      if (at < 0) return clientside.no_update;
      const names = [[namesInMasthead, ...namesInPickers][at]].flat();
      const files = [[fromMasthead, ...fromPickers][at]].flat().map((contents, place) => ({ name: names[place], contents }));
      // Cleared, or the same file could not be chosen twice.
      clientside.set_props(ids[at], { contents: null });
      document.querySelectorAll("input[type=file]").forEach((input) => (input.value = ""));
      const bytes = files.reduce((sum, { contents }) => sum + (contents.length - contents.indexOf(",") - 3) * 0.75, 0);
      if (bytes > limit.bytes) {
        tell(`Could not use ${names.join(", ")}: ${limit.message} The data in use has not changed.`);
        return clientside.no_update;
      }
      if (!app.mayDropUnapplied()) return clientside.no_update;
      return { files, ...(at ? { ...ids[at], view: app.view() } : {}), path: location.pathname, at: Date.now() };
    },

    pickPoint(click) {
      if (clientside.callback_context.triggered_id === "to-best") return null;
      if (click) clientside.set_props("shrinkage", { clickData: null }); // or the same point could not be picked twice
      return click?.points[0]?.customdata ?? clientside.no_update;
    },
  });

  document.addEventListener("click", ({ target }) => {
    if (target.id === "choose-file") document.querySelector("#upload input").click();
    if (target.matches("#notice .dismiss")) clientside.set_props("notice", { children: null });
    if (!target.closest("summary")) document.querySelector("#switch details")?.removeAttribute("open");
  });

  // An answer changes the length of the words above the sliders or a grid, which must not move under the hand. The
  // page scrolls by the difference. It cannot scroll above its top, so the verdict also keeps the room that it has had.
  let inHand;
  let heldAt;
  const topOfHeld = () => inHand?.getBoundingClientRect().top;
  const steady = new ResizeObserver(() => {
    if (!inHand?.isConnected) return;
    const verdict = inHand.matches(".sliders") && document.getElementById("verdict");
    if (verdict) verdict.style.minHeight = `${verdict.getBoundingClientRect().height}px`;
    window.scrollBy(0, topOfHeld() - heldAt);
  });
  function hold({ target }) {
    inHand = target.closest(".sliders, [data-grid-id]");
    heldAt = topOfHeld();
    steady.disconnect();
    steady.observe(document.body);
  }
  addEventListener("scroll", () => (heldAt = topOfHeld()));
  document.addEventListener("pointerdown", hold, true);
  document.addEventListener("keydown", hold, true);

  // A slider's thumb has no name or spoken value of its own.
  function labelControls() {
    for (const slider of document.querySelectorAll(".slider")) {
      const [label, readout] = slider.firstChild.children;
      const thumb = slider.querySelector("[role=slider]");
      thumb?.setAttribute("aria-labelledby", label.id);
      thumb?.setAttribute("aria-valuetext", readout.textContent);
    }
    // Dash reaches a dropdown through an input that screen readers are told to ignore. The style sheet hides it.
    for (const dropdown of document.querySelectorAll(".field button.dash-dropdown[tabindex='-1']")) {
      dropdown.tabIndex = 0;
      dropdown.setAttribute("aria-description", dropdown.closest(".field").firstChild.textContent);
    }
    // Dash calls a set of tick boxes a list box, which hides the boxes themselves.
    for (const part of document.querySelectorAll(".dash-checklist, .dash-checklist label")) ["role", "aria-selected"].forEach((name) => part.removeAttribute(name));
  }
  setInterval(labelControls, 250);
})();
