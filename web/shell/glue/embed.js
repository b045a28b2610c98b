// Defines <walsim-figure>, which puts this site's figure.html in a frame.
// It needs no inline script or style, so a host's policy need allow only this file and the frame.
"use strict";

(() => {
  const page = new URL("figure.html", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  const names = ["preset", "scenario", "view", "controls", "parameter", "values", "lesson", "figure", "still"];
  const tallest = 20000;

  // The transition is there for its event, which tells of any change to the colour that the host gives its text.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`:host { display: block; margin-block: 1em }
    :host([hidden]) { display: none }
    iframe { display: block; box-sizing: content-box; width: calc(100% - 2px); height: 28rem; border: 1px solid #8885; border-radius: 0.75rem; transition: color 1ms }`);

  /**
   * However a host switches its theme, a dark one has light text.
   * @param {Element} element
   */
  function themeAround(element) {
    const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
    canvas.fillStyle = getComputedStyle(element).color;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
    return red + green + blue > 3 * 140 ? "dark" : "light";
  }

  class Figure extends HTMLElement {
    static observedAttributes = [...names, "theme"];
    #root = this.attachShadow({ mode: "open" });
    /** @type {HTMLIFrameElement | undefined} */
    #frame;
    #loaded = false;

    #theme = () => this.getAttribute("theme") || themeAround(this);

    #tellTheme = () => this.#frame?.contentWindow?.postMessage({ walsimTheme: this.#theme() }, page.origin);

    #hear = (/** @type {MessageEvent} */ { source, origin, data }) => {
      const height = data?.walsimHeight;
      if (this.#frame && source === this.#frame.contentWindow && origin === page.origin && height > 0) {
        this.#frame.style.height = `${Math.min(height, tallest)}px`;
      }
    };

    // A new frame each time, since a new address in the old one would add to the host's history.
    #show() {
      const params = new URLSearchParams({ v: "1", page: "embed", theme: this.#theme() });
      for (const name of names) {
        const value = this.getAttribute(name);
        if (value) {
          params.set(name === "scenario" ? "s" : name, value);
        }
      }
      const title = this.title || "walsim: PostgreSQL crash recovery, simulated";
      const frame = Object.assign(document.createElement("iframe"), { loading: "lazy", title, src: `${page}#${params}` });
      this.#loaded = false;
      frame.onload = () => {
        this.#loaded = true;
        frame.ontransitionend = this.#tellTheme;
        this.#tellTheme();
      };
      this.#root.adoptedStyleSheets = [sheet];
      this.#frame = frame;
      this.#root.replaceChildren(frame);
    }

    connectedCallback() {
      addEventListener("message", this.#hear);
      this.#show();
    }

    disconnectedCallback() {
      removeEventListener("message", this.#hear);
      this.#root.replaceChildren();
      this.#frame = undefined;
    }

    /** @type {(name: string, before: string | null, after: string | null) => void} */
    attributeChangedCallback(name, before, after) {
      if (!this.#frame || before === after) {
        return;
      }
      if (name !== "theme") {
        this.#show();
      } else if (this.#loaded) {
        this.#tellTheme();
      }
    }
  }

  if (!customElements.get("walsim-figure")) {
    customElements.define("walsim-figure", Figure);
  }
})();
