// The Pack page's commentary and choice of sections.
(() => {
  const app = ((window.dash_clientside ??= {}).shortlist ??= {});

  // With no commentary in the view the saved one is used, so an emptied box holds a space.
  document.addEventListener("input", ({ target }) => target.id === "commentary" && app.comment(target.value || " "));

  app.chooseSections = (chosen, all) => {
    app.change({ sections: chosen.length === all.length ? null : chosen.join() || "none" });
  };
})();
