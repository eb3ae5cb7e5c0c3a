"use strict";
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const served = "served" in document.body.dataset;
const index = one("#index"), filters = one(".filters"), zoom = one("#zoom");

// The server

function say(text, tone = "none") {
  Object.assign(one("#message"), { textContent: text, className: tone, hidden: !text });
}

async function ask(path, form) {
  const reply = await fetch(path, form && { method: "POST", body: new URLSearchParams(form) }).catch(() => {
    throw new Error("rea review has stopped. Start it again, and open the new address.");
  });
  if (!reply.ok) throw Object.assign(new Error(await reply.text()), { status: reply.status });
  return Object.assign(document.createElement("template"), { innerHTML: await reply.text() }).content;
}

// The index

const pageOfRows = 100;
let rows = all("#rows > tr"), listed = pageOfRows, rowsLoaded = Promise.resolve();

function matches(row, chosen) {
  const has = (name) => !chosen[name] || chosen[name].split(" ").includes(row.dataset[name]);
  const words = chosen.words.toLowerCase().split(/\s+/);
  return ["verdict", "troubled", "bundle"].every(has) && words.every((word) => !word || row.textContent.toLowerCase().includes(word));
}

function matching() {
  const chosen = Object.fromEntries(new FormData(filters));
  return rows.filter((row) => matches(row, chosen));
}

// Only the rows that are listed go into the document, so that a thousand cost no more to draw than a hundred.
function list() {
  const found = matching();
  one("#rows").replaceChildren(...found.slice(0, listed));
  one("#more").hidden = found.length <= listed;
  one("#nothing").hidden = found.length > 0;
  const [tasks, approved, flagged] = ["tasks", "approved", "flagged"].map((name) => rows.reduce((sum, row) => sum + Number(row.dataset[name]), 0));
  one("#tally").textContent = `${approved} of ${tasks} approved` + (flagged ? `, ${flagged} flagged` : "");
  Object.assign(one("progress"), { max: tasks, value: approved });
}

async function loadRows() {
  if (served) rows = [...(await ask("rows")).children];
  list();
}

const isOpen = (row) => ["none", "stale"].includes(row.dataset.verdict);

// around gives the matching rows after the task that is shown, and those before it.
function around() {
  const at = rows.findIndex((row) => row.dataset.id === shown?.dataset.row), found = new Set(matching());
  return [rows.slice(at + 1), rows.slice(0, Math.max(at, 0))].map((part) => part.filter((row) => found.has(row)));
}

// The views: the index, a task or a bundle, as the address names it

let shown = null, working = false;

async function show() {
  const wanted = location.hash, lone = !served && all(".task").length === 1;
  const [id, part] = (wanted.slice(1) || "index").split(".");
  shown = null; // No key may judge a task that is no longer, or not yet, on the screen.
  const slow = setTimeout(say, 300, "Grading and auditing…");
  try {
    let view = document.getElementById(id) ?? index;
    if (served && id !== "index") view = (await ask("view/" + encodeURIComponent(id))).firstElementChild;
    if (wanted !== location.hash) return;
    if (lone && view === index) view = one(".task");
    for (const other of all(".view")) {
      other.hidden = other !== view && !(lone && other === index && view.matches(".task"));
      if (served && other !== index) other.remove();
    }
    one("#list").hidden = lone;
    if (served && view !== index) one("main").append(view);
    borrowMedia(view);
    shown = view;
    clearTimeout(slow);
    say("");
    view.focus({ preventScroll: true });
    reveal(part && document.getElementById(`${id}.${part}`));
    if (view === index) await (rowsLoaded = loadRows());
    else if (served) rowsLoaded.then(prepareNext, () => {});
  } catch (error) {
    say(error.message, "bad");
  } finally {
    clearTimeout(slow);
  }
}

function reveal(part) {
  if (!part) return scrollTo(0, 0);
  part.open = true;
  part.scrollIntoView();
}

// The server keeps what it has graded, so the next task is ready by the time this one is read.
function prepareNext() {
  const [after] = around();
  for (const row of new Set([after.find(isOpen), after[0]])) if (row) fetch("view/" + row.dataset.id).catch(() => {});
}

// A file holds each picture once.
function borrowMedia(view) {
  for (const medium of all("[data-medium]:not([src])", view)) medium.src = one(`[data-medium="${medium.dataset.medium}"][src]`).src;
}

function go(row) {
  shown = null;
  const hash = "#" + (row?.dataset.id ?? "index");
  if (hash === location.hash) show();
  else location.hash = hash;
}

// Verdicts

async function work(message, job) {
  if (working || !shown?.matches(".task")) return;
  working = true;
  say(message);
  try {
    await job(shown);
  } catch (error) {
    if (error.status === 409) await show();
    say(error.message, "bad");
  } finally {
    working = false;
  }
}

const judge = (verdict) => work("", async (task) => {
  await rowsLoaded;
  const note = one("[name=note]", task).value;
  const row = (await ask("verdict/" + task.id, { seen: task.dataset.seen, verdict, note })).firstElementChild;
  rows = rows.map((old) => (old.dataset.id === row.dataset.id ? row : old));
  list();
  if (shown === task) go(task.id === row.dataset.id ? around().flat().find(isOpen) : row);
});

const teach = ({ run, right }) => work("Proving the checks again…", async (task) => {
  await ask("example/" + task.id, { seen: task.dataset.seen, run, right });
  history.replaceState(null, "", `#${task.id}.runs`);
  await show();
  say(`Run ${run} is kept as a ${right === "true" ? "right" : "wrong"} example.`, "good");
});

// Keys and clicks

const actions = {
  a: () => served && judge("approved"),
  f: () => one("[name=note]", shown)?.focus(),
  i: () => go(null),
  "/": () => shown === index && filters.elements.words.focus(),
  async j() {
    await rowsLoaded;
    const [after] = around();
    if (shown) go((shown === index && after.find(isOpen)) || after[0]);
  },
  async k() {
    await rowsLoaded;
    if (shown) go(around()[1].at(-1));
  },
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || zoom.open) return;
  if (event.key === "Escape") return say(""), shown?.focus({ preventScroll: true });
  if (event.target.matches("input, select") || !Object.hasOwn(actions, event.key) || !shown) return;
  event.preventDefault();
  actions[event.key]();
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const note = event.target.elements.note;
  if (!note) actions.j();
  else if (note.value.trim()) judge("flagged");
  else note.focus();
});

addEventListener("click", ({ target }) => {
  const button = target.closest("button"), root = document.documentElement;
  if (target.closest("#zoom")) zoom.close();
  else if (target.closest("#message")) say("");
  else if (!button || button.type === "submit") return;
  else if (button.dataset.key) shown && actions[button.dataset.key]();
  else if (button.dataset.run) teach(button.dataset);
  else if (button.dataset.ms) seek(one("video", button.closest(".recording")), button);
  else if (button.closest("#more")) (listed += pageOfRows), list();
  else if (button.matches(".zoom")) {
    const { src, alt } = button.firstElementChild;
    Object.assign(zoom.firstElementChild, { src, alt });
    zoom.showModal();
  } else if (button.id === "theme") {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
  }
});

// Videos

function seek(video, step) {
  if (video && step) video.currentTime = step.dataset.ms / 1000;
}

// A video loads when it is unfolded. It starts at its first step, since it may open before the application has drawn itself.
addEventListener("toggle", ({ target }) => {
  for (const video of all("video[preload=none]", target).filter((video) => video.closest("details").open)) {
    video.preload = "auto";
    video.load();
    seek(video, one("[data-ms]", video.closest(".recording")));
  }
}, true);

addEventListener("timeupdate", ({ target }) => {
  const steps = all("[data-ms]", target.closest(".recording"));
  const current = steps.findLast((step) => Number(step.dataset.ms) <= target.currentTime * 1000 + 1);
  for (const step of steps) step.ariaCurrent = step === current ? "step" : null;
}, true);

filters.addEventListener("input", () => rowsLoaded.then(list));
addEventListener("hashchange", show);
one("#theme").hidden = false;
if (location.hash.length > 1 && location.hash !== "#index") rowsLoaded = loadRows();
show();
