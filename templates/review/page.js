"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const theme = document.getElementById("theme");
theme.hidden = false;
theme.addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
});

const zoom = document.getElementById("zoom");
zoom.addEventListener("click", () => zoom.close());
for (const button of all("button.zoom")) {
  button.addEventListener("click", () => {
    const { src, alt } = button.firstElementChild;
    Object.assign(zoom.firstElementChild, { src, alt });
    zoom.showModal();
  });
}

for (const video of all("video")) {
  const steps = all("[data-ms]", video.closest(".recording"));
  // A recording may open before the application has drawn itself.
  video.currentTime = (steps[0]?.dataset.ms ?? 0) / 1000;
  for (const step of steps) {
    step.addEventListener("click", () => (video.currentTime = step.dataset.ms / 1000));
  }
  video.addEventListener("timeupdate", () => {
    const current = steps.findLast((step) => Number(step.dataset.ms) <= video.currentTime * 1000 + 1);
    for (const step of steps) step.ariaCurrent = step === current ? "step" : null;
  });
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || zoom.open || !["j", "k"].includes(event.key)) return;
  const resting = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  const offset = (part) => part.getBoundingClientRect().top - resting;
  const parts = all("main section, main article");
  const next = event.key === "j" ? parts.find((part) => offset(part) > 24) : parts.findLast((part) => offset(part) < -2);
  if (!next) return;
  next.tabIndex = -1;
  next.focus({ preventScroll: true });
  next.scrollIntoView();
});
