// Runs in figure.html. It shows a still picture, and loads the program only once the reader asks.
"use strict";

(() => {
  const { search: build } = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src);
  const params = new URLSearchParams(location.hash.slice(1));
  const [run, caption, picture] = ["run", "caption", "picture"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));

  /** @param {unknown} theme */
  function setTheme(theme) {
    if (theme === "light" || theme === "dark") {
      document.documentElement.dataset.theme = theme;
      dispatchEvent(new Event("walsim-theme"));
    }
  }

  // The frame speaks only to the page that holds it, and only once that page has spoken.
  let host = "";
  const tellHeight = () => host && parent.postMessage({ walsimHeight: Math.ceil(document.body.getBoundingClientRect().height) }, host);
  addEventListener("message", ({ source, origin, data }) => {
    if (source === parent && data?.walsimTheme) {
      host = origin === "null" ? "*" : origin; // a page from file:// has no origin to name
      setTheme(data.walsimTheme);
      tellHeight();
    }
  });
  new ResizeObserver(tellHeight).observe(document.body);
  setTheme(params.get("theme"));

  // The build draws each preset and lesson at these widths. Any other figure may carry its pictures along.
  const wideEnough = new Map([1100, 800].map((width) => [width, matchMedia(`(min-width: ${0.85 * width}px)`)]));
  const view = params.get("view") ?? "race";
  if (view === "lesson") {
    caption.textContent = `A lesson on ${caption.textContent}`;
  }

  /**
   * Where the picture of this very figure is, if it has one.
   * @param {number} width
   */
  function stillAddress(width) {
    const carried = location.hash.length <= 64 * 1024 && params.get("still"); // a link's limit, which bounds what is unpacked
    if (carried) {
      return `data:;base64,${carried.replaceAll("-", "+").replaceAll("_", "/")}`;
    }
    const subject = view === "lesson" ? params.get("lesson") : !params.has("s") && (params.get("preset") ?? "default");
    const drawn = subject && ["machine", "race", "pages", "lesson"].includes(view);
    return drawn ? `stills/${encodeURIComponent(subject)}.${view}.${width}.svg.gzip${build}` : "";
  }

  /** @param {Response} response */
  const unpacked = (response) => new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))).text();

  const stillWidth = () => [...wideEnough].find(([, query]) => query.matches)?.[0] ?? 340;

  async function showStill() {
    const width = stillWidth();
    const address = stillAddress(width);
    const response = address && (await fetch(address));
    if (!response || !response.ok) {
      return;
    }
    const drawings = (await unpacked(response)).split("\f");
    if (width !== stillWidth()) {
      return; // the frame was resized meanwhile, and has asked for another
    }
    const svg = drawings[width === 340 ? 0 : drawings.length - 1];
    // In an <img>, a picture that came in the address can run no script and load nothing.
    const src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    const escaped = /<desc>([^<]*)/.exec(svg)?.[1] ?? "";
    const alt = new DOMParser().parseFromString(escaped, "text/html").body.textContent;
    Object.assign(picture, { src, hidden: !svg, alt });
    picture.style.maxWidth = `${1.5 * Number(/ width="([\d.]+)"/.exec(svg)?.[1])}px`;
  }
  const tryStill = () => showStill().catch(() => {}); // the figure works without one
  wideEnough.forEach((query) => (query.onchange = tryStill));
  tryStill();

  /** @type {Promise<unknown> | undefined} */
  let styled;
  const loadStyle = () =>
    (styled ??= new Promise((onload, onerror) => {
      document.head.prepend(Object.assign(document.createElement("link"), { rel: "stylesheet", href: `walsim.css${build}`, onload, onerror }));
    }));

  // A figure of the essay shows its own first state, from the build. Any of its buttons starts the program, which presses it again.
  async function showPreview() {
    const [response] = await Promise.all([fetch(`stills/essay.${encodeURIComponent(params.get("figure") ?? "transfer")}.html.gzip${build}`), loadStyle()]);
    const innerHTML = response.ok && (await unpacked(response));
    if (!innerHTML || !run.onclick) {
      return;
    }
    const preview = Object.assign(document.createElement("div"), { id: "preview", innerHTML });
    preview.onclick = ({ target }) => {
      /** @type {Element} */ (target).closest("button")?.setAttribute("data-pressed", "");
      run.click();
    };
    run.hidden = caption.hidden = true;
    picture.after(preview);
  }
  if (view === "essay") {
    showPreview().catch(() => (styled = undefined)); // the figure works without one
  }

  function start() {
    run.onclick = picture.onclick = null;
    wideEnough.forEach((query) => (query.onchange = null));
    run.textContent = "Running…";
    const fail = () => {
      styled = undefined;
      run.hidden = caption.hidden = false;
      caption.textContent = "The simulator could not be loaded.";
      run.textContent = "Try again";
      run.onclick = start;
    };
    const boot = Object.assign(document.createElement("script"), { src: `boot.js${build}`, onerror: fail });
    loadStyle().then(() => document.head.append(boot), fail);
  }
  run.onclick = picture.onclick = start;
})();
