// What a page needs to be left alone on a wall.
import { useEffect, useState } from "../lib/ui.js";

const IDLE_AFTER = 4000;

/** Keeps the display on where the browser allows it, which takes HTTPS or localhost. */
export function keepAwake() {
  // The lock is lost whenever the page is hidden. If it is refused, the system's settings decide.
  const request = () => document.hidden || navigator.wakeLock?.request().catch(console.warn);
  request();
  document.addEventListener("visibilitychange", request);
}

export function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

/** Whether the pointer has been still for a while. */
export function useIdle() {
  const [idle, setIdle] = useState(false);
  useEffect(() => {
    let timer = 0;
    const wake = () => {
      setIdle(false);
      clearTimeout(timer);
      timer = window.setTimeout(setIdle, IDLE_AFTER, true);
    };
    wake();
    addEventListener("pointermove", wake);
    addEventListener("pointerdown", wake);
    return () => {
      clearTimeout(timer);
      removeEventListener("pointermove", wake);
      removeEventListener("pointerdown", wake);
    };
  }, []);
  return idle;
}
