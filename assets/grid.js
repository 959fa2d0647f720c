// The grids: filling, editing, pasting and sorting. components/shell/grid.py names these functions.
(() => {
  const NARROW = 1000;
  const MOST_NAMED = 5;
  const RETRY_MS = 500;
  const clientside = (window.dash_clientside ??= {});
  const app = (clientside.shortlist ??= {});
  const collator = new Intl.Collator("en-GB", { numeric: true });
  const grids = new Map(); // by id: the API, and whatever is waiting for the open cell to close

  // A grid can be filled before the listeners in its props are attached, as it often is in Firefox.
  function follow(id, api) {
    const { fitGrid, offerFilters } = window.dashAgGridFunctions;
    grids.set(id, { api });
    api.addEventListener("newColumnsLoaded", fitGrid);
    for (const event of ["newColumnsLoaded", "rowDataUpdated"]) api.addEventListener(event, () => offerFilters(id));
  }

  function gridNamed(id) {
    try {
      const api = window.dash_ag_grid.getApi(id);
      if (api.isDestroyed()) return undefined;
      if (grids.get(id)?.api !== api) follow(id, api);
      return grids.get(id);
    } catch {
      return undefined; // not drawn yet
    }
  }

  async function ready(id) {
    while (!gridNamed(id) && document.getElementById(`${id}-refusals`)) await new Promise((later) => setTimeout(later, 20));
    return gridNamed(id) ?? {};
  }

  const live = () => [...document.querySelectorAll("[data-grid-id]")].map(({ dataset }) => [dataset.gridId, gridNamed(dataset.gridId)]).filter(([, grid]) => grid);
  const editsOf = (column) => column.getColDef().context ?? {};
  const isTick = (column) => column.getColDef().cellDataType === "boolean";
  const entryOf = ({ column, data }) => `${editsOf(column).setting}.${data.id}`;

  function shownRows(api) {
    const nodes = [];
    api.forEachNodeAfterFilterAndSort((node) => nodes.push(node));
    return nodes;
  }

  function cellValue(cell) {
    const { setting, held } = editsOf(cell.column);
    const edited = held ? app.held()[setting]?.[cell.data.id] : (app.typedFor(entryOf(cell)) ?? app.view()?.[setting]?.[cell.data.id]);
    return edited ?? cell.data[cell.column.getColId()];
  }

  function enterCell(cell, value) {
    const { setting, held } = editsOf(cell.column);
    if (!held) return app.enter(entryOf(cell), String(value ?? ""));
    const edits = (app.held()[setting] ??= Object.create(null));
    if (value === cell.data[cell.column.getColId()]) delete edits[cell.data.id];
    else edits[cell.data.id] = value;
  }

  // AG Grid can miss columns that arrive while it is starting, so they are sent, marked as new, until it has some.
  function setColumns(id, grid, attempt = 0) {
    const columnDefs = JSON.parse(grid.columns).map((column) => ({ ...column, context: { ...column.context, attempt } }));
    clientside.set_props(id, { columnDefs });
    setTimeout(() => {
      if (columnDefs.length && !grid.api.isDestroyed() && !grid.api.getColumns()?.length) setColumns(id, grid, attempt + 1);
    }, RETRY_MS);
  }

  // Rows change in place, and the open cell's row and the columns wait until it closes.
  function update(id, grid) {
    const { api, filling } = grid;
    if (!filling || !api || api.isDestroyed()) return;
    const [open] = api.getEditingCells();
    const columns = JSON.stringify(filling.columns);
    if (!open && columns !== grid.columns) {
      grid.columns = columns;
      setColumns(id, grid);
    }
    const ids = filling.rows.map((row) => row.id).join();
    if (ids === grid.ids) {
      for (const row of filling.rows) {
        const node = api.getRowNode(row.id);
        if (!open || node.rowIndex !== open.rowIndex) node.updateData(row);
      }
      const isInUse = api.getColumns()?.some((column) => editsOf(column).setting) && document.activeElement.closest(`#${id}`);
      if (!open && !isInUse) api.onSortChanged(); // rows must not move under the hand
    } else if (!open) {
      grid.ids = ids;
      api.setGridOption("rowData", filling.rows);
    }
    if (!open) grid.filling = null;
  }

  // As a spreadsheet copies them: tabs, line ends, and quotes round a cell that holds either.
  function cellsIn(text) {
    const lines = [[]];
    for (const [, quoted, plain, end] of `${text.replace(/\r?\n$/, "")}\n`.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n?|\n)/g)) {
      lines.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).trim());
      if (end !== "\t") lines.push([]);
    }
    return lines.slice(0, -1);
  }

  // Lines that start with a name go to that manager, whatever their order. Others go down from the chosen cell.
  function paste(api, start, lines) {
    const bare = (name) => String(name).toLowerCase().replace(/\s+/g, " ");
    const named = new Map();
    api.forEachNode((node) => named.set(bare(node.data.name), named.has(bare(node.data.name)) ? null : node));
    const byName = lines.some((line) => line.length > 1 && named.has(bare(line[0])));
    const rows = shownRows(api).slice(start.rowIndex);
    const all = api.getAllDisplayedColumns();
    const columns = all.slice(all.indexOf(start.column));
    const missed = [];
    lines.forEach((line, index) => {
      const node = byName ? named.get(bare(line[0])) : rows[index];
      const texts = byName ? line.slice(1) : line;
      const fits = (_, at) => node && columns[at]?.isCellEditable(node) && !isTick(columns[at]);
      // Half of a line would put a name, or another column's figure, in the wrong place.
      if (texts.every(fits)) texts.forEach((text, at) => enterCell({ column: columns[at], data: node.data }, text));
      else if (line.some(Boolean)) missed.push(line.join(" "));
    });
    app.showEntries();
    const more = missed.length > MOST_NAMED ? "; …" : "";
    if (missed.length) app.tell(`Not pasted, for want of ${byName ? "a matching name or " : ""}a cell that can be edited (${missed.length} of ${lines.length} lines): ${missed.slice(0, MOST_NAMED).join("; ")}${more}`);
  }

  document.addEventListener("paste", (event) => {
    const api = live().find(([id]) => document.activeElement.closest(`#${id}`))?.[1].api;
    const start = api?.getFocusedCell();
    if (!start || !editsOf(start.column).setting) return;
    const lines = cellsIn(event.clipboardData.getData("text/plain"));
    if (api.getEditingCells().length && lines.flat().length === 1) return;
    event.preventDefault();
    api.stopEditing(true);
    paste(api, start, lines);
  });

  Object.assign(app, {
    offerFiltersOnceDrawn(id) {
      ready(id).then(() => window.dashAgGridFunctions.offerFilters(id));
      return clientside.no_update;
    },

    async fill(filling, id) {
      if (filling) update(id, Object.assign(await ready(id), { filling }));
    },

    async search(text, id) {
      (await ready(id)).api?.setGridOption("quickFilterText", text || "");
    },

    closeCells: () => live().forEach(([, { api }]) => api.stopEditing()),

    // Their places in the table as the server made it. Null until the grid has been filled.
    rowsShown(id) {
      const api = gridNamed(id)?.api;
      return api?.getGridOption("rowData") ? shownRows(api).map((node) => node.sourceRowIndex) : null;
    },

    showCells() {
      for (const [id, { api }] of live()) {
        const columns = (api.getColumns() ?? []).filter((column) => editsOf(column).setting);
        const [open] = api.getEditingCells();
        const rowNodes = api.getRenderedNodes().filter((node) => node.rowIndex !== open?.rowIndex);
        if (columns.length) api.refreshCells({ columns, rowNodes, force: true });
        const refusals = [...app.refusals()].flatMap(([name, reason]) => {
          const [setting, row] = name.split(".");
          return columns.some((column) => editsOf(column).setting === setting) ? `${api.getRowNode(row)?.data.name}: ${reason}` : [];
        });
        const more = refusals.length > MOST_NAMED ? ` And ${refusals.length - MOST_NAMED} more.` : "";
        document.getElementById(`${id}-refusals`).textContent = refusals.slice(0, MOST_NAMED).join(" ") + more;
      }
    },
  });

  window.dashAgGridComponentFunctions = {
    // Mirrors `manager_link` in components/shell/widgets.py. A file that is not yet read has no managers' pages.
    ManagerLink({ value, data }) {
      if (!data.page || app.view()?.draft) return value;
      const root = document.querySelector("nav a").pathname;
      return React.createElement("a", { href: root + data.page, className: "page-link name", tabIndex: -1 }, value);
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

    cellValue,
    refusalOf: (cell) => app.refusals().get(entryOf(cell)),
    naturally: (a, b) => collator.compare(a ?? "", b ?? ""),
    leaveGrid: () => false,

    // The row itself keeps what the server sent.
    typeCell(cell) {
      if (String(cell.newValue ?? "") !== String(cellValue(cell) ?? "")) enterCell(cell, cell.newValue);
      setTimeout(app.showEntries);
      return false;
    },

    // AG Grid takes a quick tap on the next cell for half of a double click, and leaves that cell shut.
    openCell({ api, column, node, rowIndex, event }) {
      if (event.detail > 1 && column.isCellEditable(node) && !isTick(column) && !api.getEditingCells().length) api.startEditingCell({ rowIndex, colKey: column });
    },

    offerFilters(id) {
      const [api, choice, unfold] = [gridNamed(id)?.api, ...["strategy", "unfold"].map((part) => document.getElementById(`${id}-${part}`))];
      if (!api || !choice) return;
      const strategies = [...new Set((api.getGridOption("rowData") ?? []).map((row) => row.strategy))].filter(Boolean).sort(collator.compare);
      if (choice.length !== strategies.length + 1) choice.replaceChildren(new Option("All", ""), ...strategies.map((each) => new Option(each, each)));
      choice.closest(".field").hidden = strategies.length < 2;
      choice.onchange = () => {
        api.updateGridOptions({ isExternalFilterPresent: () => choice.value !== "", doesExternalFilterPass: ({ data }) => data.strategy === choice.value });
        api.onFilterChanged();
      };
      const folded = (api.getColumns() ?? []).filter((column) => column.getColDef().initialHide);
      unfold.hidden = !folded.length;
      unfold.onclick = () => {
        api.setColumnsVisible(folded, !folded[0].isVisible());
        unfold.textContent = folded[0].isVisible() ? "Fewer columns" : "More columns";
      };
    },

    cellClosed(id) {
      update(id, gridNamed(id) ?? {});
      app.showEntries();
    },

    fitGrid({ api }) {
      if (api.isDestroyed()) return;
      const [name, isNarrow] = [api.getColumn("name"), innerWidth < NARROW];
      if (!name || name.isPinned() === isNarrow) return;
      const width = Math.min(Math.max(name.getMinWidth(), 170), innerWidth / 3);
      api.applyColumnState({ state: [{ colId: "name", ...(isNarrow ? { pinned: "left", flex: null, width } : { pinned: null, flex: name.getColDef().flex }) }] });
    },

    followName({ event }) {
      if (event.key === "Enter") event.target.querySelector("a.page-link")?.click();
    },

    pickManager({ event, data }) {
      if (event.target.closest("a")) return;
      if (event.type === "click" || event.key === "Enter") clientside.set_props("focus", { data: data.id });
    },
  };
})();
