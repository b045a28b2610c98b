// Loads the site's files and starts the page. Everything else is Go.
"use strict";

(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  // The query changes with each build, so that no cache mixes the files of two.
  const query = script.src ? new URL(script.src).search : "";

  /**
   * Reads a file of the site: from an element that holds it in base64, if the
   * page has one, and otherwise from beside the page.
   * @param {string} name
   * @returns {Promise<Response>}
   */
  async function asset(name) {
    const packed = document.getElementById(`asset:${name}`);
    if (packed) {
      return fetch(`data:application/octet-stream;base64,${packed.textContent}`);
    }
    const response = await fetch(name + query, { cache: "force-cache" }); // however many figures ask, and whatever the host's headers
    if (!response.ok) {
      throw new Error(`${name} could not be loaded (HTTP ${response.status})`);
    }
    return response;
  }

  /**
   * Remembers what a loader gave, but not that it failed.
   * @template T
   * @param {(name: string) => Promise<T>} load
   * @returns {(name: string) => Promise<T>}
   */
  function once(load) {
    /** @type {Map<string, Promise<T>>} */
    const loaded = new Map();
    return (name) => {
      const promise = loaded.get(name) ?? load(name);
      loaded.set(name, promise);
      promise.catch(() => loaded.delete(name));
      return promise;
    };
  }

  // Programs are stored gzipped, so that they are small on any host.
  const program = once(async (binary) => {
    const { body } = await asset(`${binary}.wasm.gzip`);
    const wasm = body?.pipeThrough(new DecompressionStream("gzip"));
    return WebAssembly.compileStreaming(new Response(wasm, { headers: { "Content-Type": "application/wasm" } }));
  });

  const scriptAddress = once(async (name) => {
    const text = await (await asset(name)).text();
    return URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  });

  /**
   * @param {string} binary a folder under wasm/
   * @returns {Promise<Worker>} a worker that is ready for jobs
   */
  async function startWorker(binary) {
    const [address, module] = await Promise.all([scriptAddress("worker.js"), program(binary)]);
    const worker = new Worker(address, { name: binary });
    await new Promise((resolve, reject) => {
      worker.onmessage = ({ data: [kind, reason] }) => (kind === "ready" ? resolve(null) : reject(new Error(reason)));
      worker.onerror = (event) => reject(new Error(event.message));
      worker.postMessage(module);
    });
    return worker;
  }

  /**
   * Storage may be full or forbidden, which costs only the memory of a choice.
   * @template T
   * @param {(storage: Storage) => T} use
   */
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }
  const recall = (/** @type {string} */ key) => withStorage((storage) => storage.getItem(`walsim.${key}`)) ?? "";
  const remember = (/** @type {string} */ key, /** @type {string} */ value) =>
    withStorage((storage) => storage.setItem(`walsim.${key}`, value));

  /** @param {unknown} reason */
  function showFailure(reason) {
    const notice = document.createElement("p");
    notice.className = "notice error";
    notice.role = "alert";
    notice.textContent = `walsim has stopped: ${reason}. Reload to go on; the address holds your scenario.`;
    document.body.prepend(notice);
  }

  /**
   * @param {string} binary a folder under wasm/
   * @returns {Promise<() => void>} a function that runs it in this document
   */
  async function loadPage(binary) {
    const go = new Go();
    const instance = await WebAssembly.instantiate(await program(binary), go.importObject);
    return () => void go.run(instance).then(() => showFailure("the page's program ended"), showFailure);
  }

  async function startPage() {
    const page = location.hash ? (new URLSearchParams(location.hash.slice(1)).get("page") ?? "lab") : "essay";
    const hosted = script.src && !isFigure;
    // Loaded now, it is there when it is needed, even with no network left.
    scriptAddress("worker.js").catch(() => {});
    // The essay and the lab each have a smaller program of their own. With no network, only the whole one may have been kept.
    let binary = hosted && ["essay", "lab"].includes(page) ? page : "page";
    const run = await loadPage(binary).catch(() => {
      binary = "page";
      return loadPage(binary);
    });
    if (hosted) {
      // Browsers offer this only over HTTPS and on localhost.
      navigator.serviceWorker?.register(`offline.js?program=${binary}`).catch(() => {});
    }
    if (binary !== "page") {
      // A visitor who stays gets the other pages too, in case the network goes.
      const stayMs = 10000;
      setTimeout(() => asset("page.wasm.gzip").then((response) => response.blob()).catch(() => {}), stayMs);
    }
    run();
  }

  const { dataset } = document.documentElement;
  const isFigure = "figure" in dataset; // which takes its host's theme, and stores nothing
  dataset.state = location.hash ? "linked" : "loading";
  if (!isFigure && recall("theme")) {
    dataset.theme = recall("theme");
  }
  // A button of the pre-rendered page that is pressed before the program runs is marked, and the program presses it again.
  const markPress = (/** @type {Event} */ { target }) =>
    dataset.state === "loading" && /** @type {Element} */ (target).closest("main button")?.setAttribute("data-pressed", "");
  addEventListener("click", markPress);
  Object.assign(globalThis, { walsim: { asset, loadPage, startWorker, recall, remember, left: {} } });
  startPage().catch(showFailure);
})();
