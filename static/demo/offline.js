// Simulated players for the offline page, which has no API: they fill in its form, as people would.

const PLAYERS = 30;
const PAUSE_MS = 2500;

/** @param {number} count */
const random = (count) => Math.floor(Math.random() * count);

function play() {
  const form = document.querySelector("form#entry");
  if (!(form instanceof HTMLFormElement)) return;
  const inputs = [...form.querySelectorAll("input")];
  if (inputs.some((input) => input.value !== "")) return; // someone is typing

  const focused = document.activeElement;
  const number = String(1 + random(PLAYERS)).padStart(3, "0");
  const values = [`模拟 Sim ${number}`, 40 + random(31) + random(31), 1 + random(4), random(60)];
  inputs.forEach((input, index) => (input.value = String(values[index])));
  form.requestSubmit();
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}

play();
setInterval(play, PAUSE_MS);
