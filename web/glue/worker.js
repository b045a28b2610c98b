// Starts a Go program in a Web Worker, and tells the page if it ever ends.
"use strict";

addEventListener(
  "message",
  async (/** @type {MessageEvent<WebAssembly.Module>} */ { data: module }) => {
    try {
      const go = new Go();
      const ended = go.run(await WebAssembly.instantiate(module, go.importObject));
      postMessage(["ready", ""]);
      await ended;
      postMessage(["died", "it ran out of memory or met a bug, which the browser's console describes"]);
    } catch (error) {
      postMessage(["died", String(error)]);
    }
  },
  { once: true },
);
