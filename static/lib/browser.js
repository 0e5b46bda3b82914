// Browser plumbing that needs no view library, so the offline page shares it.

const IDLE_AFTER = 4000;

/**
 * A form's keydown handler. Enter picks a candidate while pinyin is being composed. Safari has
 * ended the composition by the time it reports the key, and marks it only with the code 229.
 * @param {KeyboardEvent} event
 */
export function ignoreComposingEnter(event) {
  if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
}

/** @param {File} file */
export function saveFile(file) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/**
 * Keeps the display on until the page is next hidden, which takes HTTPS or localhost. If that is
 * refused, the system's settings decide.
 */
export function keepAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(console.warn);
}

export function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

/**
 * Reports, for as long as the page lives, whether the pointer has been still for a while.
 * @param {(idle: boolean) => void} report
 */
export function watchIdleness(report) {
  let timer = 0;
  const wake = () => {
    report(false);
    clearTimeout(timer);
    timer = window.setTimeout(report, IDLE_AFTER, true);
  };
  for (const type of ["pointermove", "pointerdown", "hashchange"]) addEventListener(type, wake);
  wake();
}
