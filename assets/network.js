// Dash drops a failed request and never finishes its callback. Here it is sent again until it is answered.
(() => {
  const PAUSES_MS = [500, 1000, 2000, 4000, 8000, 8000];
  const app = ((window.dash_clientside ??= {}).shortlist ??= {});
  const send = window.fetch;
  const waiting = new Set();
  let unanswered = 0;

  const tryAgain = () => waiting.forEach((wake) => wake());
  const count = (change) => document.body.classList.toggle("offline", (unanswered += change) > 0);

  // After the last pause it waits for the button, or for another request to get through.
  function pause(attempt) {
    return new Promise((resume) => {
      const wake = () => resume(waiting.delete(wake));
      waiting.add(wake);
      if (attempt < PAUSES_MS.length) setTimeout(wake, PAUSES_MS[attempt]);
    });
  }

  async function attempt([address, options]) {
    try {
      // Only a sign-on proxy redirects these requests, and only the page itself can follow it there.
      const response = await send(address, { ...options, redirect: "manual" });
      await response.clone().arrayBuffer(); // a connection can also drop in the middle of the answer
      const isFromProxy = response.status >= 502 && !response.headers.get("Content-Type")?.startsWith("text/plain");
      return isFromProxy ? null : response;
    } catch {
      return null;
    }
  }

  window.fetch = async (...request) => {
    let response = await attempt(request);
    if (!response) {
      count(1);
      for (let tries = 0; !response; tries++) response = await pause(tries).then(() => attempt(request));
      count(-1);
    }
    tryAgain();
    if (response.status === 401 || response.type === "opaqueredirect") location.reload();
    else if (response.status === 413) app.tell("The file is larger than the server accepts. The data in use has not changed.");
    else if (response.status >= 500) app.tell("The server could not answer, so the page may be out of date. Reload it.", "halts");
    return response;
  };

  app.post = async (path, content) => {
    const prefix = JSON.parse(document.getElementById("_dash-config").textContent).requests_pathname_prefix;
    const response = await fetch(prefix + path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(content) });
    if (response.ok) return response;
    throw new Error(response.headers.get("Content-Type")?.startsWith("text/plain") ? await response.text() : "Something went wrong on the server.");
  };

  addEventListener("online", tryAgain);
  document.addEventListener("click", ({ target }) => target.id === "try-again" && tryAgain());
})();
