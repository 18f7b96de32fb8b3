const RULES = `
.bochner-widget { position: relative; font: 12px/1.4 var(--jp-ui-font-family, system-ui, sans-serif); }
.bochner-widget, .bochner-bar { --ink: #222; --soft: #5c5c5c; --paper: #fff; --rule: #c9c9c9; --accent: #0072b2; color: var(--ink); accent-color: var(--accent); color-scheme: light; }
[data-jp-theme-light='false'] :is(.bochner-widget, .bochner-bar) { --ink: #e6e6e6; --soft: #aaa; --paper: #1c1c1c; --rule: #505050; --accent: #6cb8f0; color-scheme: dark; }
.bochner-widget [hidden] { display: none !important; }
.bochner-stage { position: relative; width: fit-content; max-width: 100%; overflow: auto hidden; outline: none; border-radius: 4px; touch-action: pan-y; user-select: none; }
.bochner-stage canvas { display: block; max-width: none; }
.bochner-widget .bochner-stage:focus { outline: 1px solid var(--rule); outline-offset: -1px; }
.bochner-widget .bochner-stage:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
.bochner-marks > * { position: absolute; box-sizing: border-box; pointer-events: none; }
.bochner-dot { border: 2px solid var(--ink); border-radius: 50%; box-shadow: 0 0 0 1px var(--paper); }
.bochner-cell { outline: 1.5px solid #fff; box-shadow: 0 0 0 2.5px #000; }
.bochner-brush { background: color-mix(in srgb, var(--accent) 14%, transparent); border-inline: 1px solid var(--accent); }
.bochner-readout { position: absolute; z-index: 5; pointer-events: none; box-sizing: border-box; width: max-content; max-width: min(100%, 340px); padding: 6px 9px; display: grid; grid-template-columns: auto 1fr; gap: 1px 8px; background: var(--paper); border: 1px solid var(--rule); border-radius: 5px; box-shadow: 0 2px 8px #0003; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
.bochner-readout > span:not(.bochner-value) { color: var(--soft); text-align: right; overflow-wrap: normal; }
.bochner-readout > :is(b, div) { grid-column: 1 / -1; }
.bochner-readout > div { display: flex; gap: 8px; justify-content: center; margin-top: 4px; }
.bochner-readout canvas { width: 72px; image-rendering: pixelated; border-radius: 3px; }
.bochner-band { margin: 2px 6px; padding: 3px 8px; border-left: 3px solid var(--accent); white-space: pre-line; font-variant-numeric: tabular-nums; }
.bochner-band::first-line { font-weight: 600; }
.bochner-band:empty { padding: 0; margin: 0; }
.bochner-bar { display: flex; flex-wrap: wrap; gap: 4px 14px; align-items: center; padding: 3px 6px; font: 12px/1.4 var(--jp-ui-font-family, system-ui, sans-serif); }
.bochner-fields { display: contents; }
.bochner-tools { flex: 1 1 auto; display: flex; flex-wrap: wrap; gap: 0 10px; align-items: center; justify-content: end; }
.bochner-bar label, .bochner-buttons { display: inline-flex; gap: 5px; align-items: center; margin: 0; max-width: 100%; }
.bochner-bar :is(select, button) { font: inherit; color: inherit; background: var(--paper); border: 1px solid var(--rule); border-radius: 4px; padding: 0 6px; height: 22px; min-width: 24px; }
.bochner-bar button { cursor: pointer; white-space: nowrap; }
.bochner-bar button:hover { border-color: var(--accent); }
.bochner-bar :focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
.bochner-bar input { margin: 0; }
.bochner-bar input[type='range'] { width: 96px; }
.bochner-bar output { font-variant-numeric: tabular-nums; white-space: nowrap; }
.bochner-buttons { gap: 0; color: var(--soft); }
.bochner-buttons button { background: none; border-color: transparent; }
.bochner-hint { flex: 1 1 0; width: 0; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; color: var(--soft); opacity: 0; transition: opacity 0.2s; }
.bochner-widget:is(:hover, :focus-within) .bochner-hint { opacity: 1; }
.bochner-widget summary { padding: 0 6px; color: var(--soft); cursor: pointer; }
.bochner-spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
@media print { .bochner-widget :is(.bochner-bar, details) { display: none; } }
`;

let sheet: CSSStyleSheet | undefined;

/** Adds the widgets' rules to the page, once. */
export function adoptStyles(): void {
  if (sheet) return;
  sheet = new CSSStyleSheet();
  sheet.replaceSync(RULES);
  document.adoptedStyleSheets.push(sheet);
}
