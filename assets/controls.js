// Small jobs that the components leave to the page: picking, editing, uploading and labelling.
(() => {
  const clientside = (window.dash_clientside = window.dash_clientside || {});

  function tell(text, className = "notice problem") {
    const element = (type, props) => ({ namespace: "dash_html_components", type, props });
    clientside.set_props("notice", { children: element("Div", { className, children: element("P", { children: text }) }) });
  }

  clientside.shortlist = {
    ...clientside.shortlist,

    takeFile(contents, name, limit) {
      if (!contents) return clientside.no_update;
      // Cleared, or the same file could not be chosen twice.
      clientside.set_props("upload", { contents: null });
      document.querySelector("#upload input").value = "";
      if ((contents.length - contents.indexOf(",") - 3) * 0.75 > limit.bytes) {
        tell(`Could not use ${name}: ${limit.message} The data in use has not changed.`);
        return clientside.no_update;
      }
      return { name, contents, at: Date.now() };
    },

    pickPoint: (click) => click?.points[0]?.customdata ?? clientside.no_update,

    search(text, id) {
      window.dash_ag_grid.getApiAsync(id).then((grid) => grid.setGridOption("quickFilterText", text || ""));
    },

    editCapital(changes, edits) {
      const amounts = { ...edits };
      for (const { data, value } of changes) {
        // Commas between thousands are dropped. Any other mark is left for the server to refuse.
        const amount = String(value ?? "").replace(/,(?=\d{3}\b)/g, "").trim();
        if (amount) amounts[data.id] = amount;
        else delete amounts[data.id];
      }
      return amounts;
    },

    noteEdits(ticks, roles, edits) {
      const byName = (changes, key) => Object.fromEntries((changes || []).map(({ data }) => [data.name, data[key]]));
      return { used: { ...edits.used, ...byName(ticks, "used") }, roles: { ...edits.roles, ...byName(roles, "role") } };
    },
  };

  window.dashAgGridFunctions = {
    // Mirrors Column.texts in components/tables/table.py; a browser test holds the two together.
    shown(value, kind, places) {
      if (typeof value !== "number") return value ?? "–";
      if (kind === "chance" && value < 0.01) return "<1%";
      if (kind === "chance" && value > 0.99) return ">99%";
      const digits = kind === "chance" ? 0 : places;
      const format = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "negative", roundingMode: "halfEven" };
      const text = (kind === "number" ? value : 100 * value).toLocaleString("en-GB", format).replace("-", "−");
      return kind === "number" ? text : `${text}%`;
    },

    pickManager({ event, data }) {
      if (event.type === "click" || event.key === "Enter") clientside.set_props("focus", { data: data.id });
    },

    leaveGrid: () => false,
  };

  document.addEventListener("click", (event) => {
    if (event.target.id === "choose-file") document.querySelector("#upload input").click();
  });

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
    document.querySelector("#upload input")?.setAttribute("aria-label", "Upload records");
  }
  setInterval(labelControls, 250);

  // Dash drops a failed request silently, which would leave old figures beside a moved slider.
  const send = window.fetch;
  window.fetch = async (...request) => {
    const lost = () => tell("The server did not answer, so the page is out of date. Reload it.", "notice problem halts");
    const response = await send(...request).catch((error) => (lost(), Promise.reject(error)));
    if (response.status === 401) location.reload();
    else if (response.status === 413) tell("The file is larger than the server accepts. The data in use has not changed.");
    else if (response.status >= 500) lost();
    return response;
  };
})();
