// A page that is opened from disk must not touch localStorage until Chromium has registered it. One that
// does, as can happen on a busy machine, finds the storage empty and has its writes dropped. Any answer
// from the browser comes after that moment, so this waits for one. Import it before anything else.
if (location.protocol === "file:") await navigator.storage?.persisted().catch(() => false);

export {};
