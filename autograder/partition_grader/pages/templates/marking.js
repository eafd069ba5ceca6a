"use strict";
// The marking page. Each change goes to the browser's storage at once, under a key of its own, so
// that neither a reload nor a second tab loses a mark.

const $ = (selector) => document.querySelector(selector);
const page = JSON.parse($("main").dataset.page);
const articles = document.querySelectorAll("#answers article");
const lines = document.querySelectorAll(".tick");
const REUSE_KEYS = "qwertyuiop";
const prefix = `partition-lab/${page.store}/`;

const state = new Map();
let stored = true; // false once the browser has refused to keep something
let at = 0;
let lastTicked = 0;

function load() {
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(prefix))) {
      state.set(key.slice(prefix.length), JSON.parse(localStorage.getItem(key)));
    }
  } catch {
    stored = false;
  }
}

function put(key, value) {
  state.set(key, value);
  try {
    localStorage.setItem(prefix + key, JSON.stringify(value));
  } catch {
    stored = false;
  }
}

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const keyOf = ({ answer, version }) => `mark/${answer}/${version}`;
const all = (kind) => [...state].filter(([key]) => key.startsWith(kind)).map(([, value]) => value);
const reusable = () => all("shared/").sort((a, b) => a.made - b.made);
const isMarked = (index) => markAt(index).score !== null;
const isUnsaved = () => all("mark/").some((mark) => mark.at > (state.get("saved") ?? 0));
const now = () => Math.max(Date.now(), (state.get("saved") ?? 0) + 1);

function markAt(index) {
  const blank = { ...page.answers[index], score: null, ticks: {}, own: "", shared: [] };
  return state.get(keyOf(blank)) ?? blank;
}

function change(fields) {
  put(keyOf(page.answers[at]), { ...markAt(at), ...fields, at: now() });
  show();
}

// Scoring

function setTicks(ticks) {
  const sum = page.lines.reduce((sum, line) => sum + line.points * (ticks[line.id] ?? 0), page.start);
  const score = Math.min(page.points, Math.max(0, Number(sum.toFixed(4))));
  change({ ticks, score: page.lines.some((line) => ticks[line.id]) ? score : null });
}

function tick(index, share) {
  const line = page.lines[index];
  if (!line) return;
  const ticks = markAt(at).ticks;
  lastTicked = index;
  setTicks({ ...ticks, [line.id]: ticks[line.id] === share ? 0 : share });
}

function full() {
  const earned = page.lines.filter((line) => line.points > 0).map((line) => [line.id, 1]);
  change({ ticks: Object.fromEntries(earned), score: page.points });
}

function typeScore() {
  const text = $("#score").value.trim().replace(",", ".");
  const valid = /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= page.points;
  $("#score").setCustomValidity(valid || !text ? "" : `Give a score from 0 to ${page.points}.`);
  change({ score: valid ? Number(text) : null });
}

// Comments

function reuse(comment) {
  if (!comment) return;
  const { shared } = markAt(at);
  const others = shared.filter((id) => id !== comment.id);
  change({ shared: others.length < shared.length ? others : [...shared, comment.id] });
}

function keepComment() {
  const text = markAt(at).own.trim().replace(/\s*\n\s*/g, " ");
  if (!text) return;
  const comment = reusable().find((one) => one.text === text) ?? { id: newId(), made: now(), text };
  put(`shared/${comment.id}`, comment);
  document.activeElement.blur();
  listReusable();
  change({ own: "", shared: [...new Set([...markAt(at).shared, comment.id])] });
}

function reword(comment, text) {
  put(`shared/${comment.id}`, { ...comment, text });
  for (const mark of all("mark/").filter((mark) => mark.shared.includes(comment.id))) {
    put(keyOf(mark), { ...mark, at: now() });
  }
  show();
}

function listReusable() {
  const rows = reusable().map((comment, index) => {
    const row = $("#reusable").content.firstElementChild.cloneNode(true);
    const [box, text] = row.querySelectorAll("input");
    row.querySelector("kbd").textContent = REUSE_KEYS[index] ?? "·";
    box.value = comment.id;
    box.onchange = () => reuse(comment);
    text.value = comment.text;
    text.oninput = () => reword(comment, text.value);
    return row;
  });
  $("#shared").replaceChildren(...rows);
}

// The file that goes back

function save() {
  const marks = all("mark/").map((mark) => {
    const parts = [...mark.shared.map((id) => state.get(`shared/${id}`)?.text ?? ""), mark.own];
    return { ...mark, comment: parts.map((part) => part.trim()).filter(Boolean).join("\n\n") };
  });
  const { format, lesson, question, points, marker } = page;
  const file = { format, lesson, question, points, marker, browser: state.get("browser") };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify({ ...file, marks, shared: reusable() })]));
  link.download = page.file;
  link.click();
  put("saved", now());
  show();
}

async function open(file) {
  let saved = null;
  try {
    saved = JSON.parse(await file.text());
  } catch {}
  const same = ["format", "lesson", "question", "points", "marker"].every((x) => saved?.[x] === page[x]);
  if (!same) {
    $("#notice").textContent = `${file.name} was not saved from this page.`;
    return;
  }
  if (!all("mark/").length) put("browser", saved.browser); // the same marker, on another computer
  for (const comment of saved.shared) {
    if (!state.has(`shared/${comment.id}`)) put(`shared/${comment.id}`, comment);
  }
  for (const mark of saved.marks) {
    if (mark.at > (state.get(keyOf(mark))?.at ?? 0)) put(keyOf(mark), mark);
  }
  listReusable();
  show();
}

// Showing and moving

function show() {
  const mark = markAt(at);
  const done = page.answers.filter((_, index) => isMarked(index)).length;
  const unsaved = isUnsaved();
  $("#where").textContent = `Answer ${at + 1} of ${articles.length}`;
  $("#progress").textContent = `${done} of ${articles.length} marked`;
  $("#notice").textContent = !stored
    ? "This browser keeps nothing over a reload. Save your marks often, and open them to go on."
    : done < articles.length ? ""
    : unsaved ? "All are marked. Save your marks, and send the file back."
    : `Saved. Send ${page.file} back, from your downloads.`;
  lines.forEach((line, index) => {
    const share = mark.ticks[page.lines[index].id] ?? 0;
    Object.assign(line.querySelector("input"), { checked: share === 1, indeterminate: share === 0.5 });
    line.querySelector("button").setAttribute("aria-pressed", share === 0.5);
  });
  for (const box of document.querySelectorAll("#shared [type=checkbox]")) {
    box.checked = mark.shared.includes(box.value);
  }
  if (document.activeElement !== $("#score")) {
    $("#score").value = mark.score ?? "";
    $("#score").setCustomValidity("");
  }
  if ($("#comment").value !== mark.own) $("#comment").value = mark.own;
}

function go(index) {
  document.activeElement.blur();
  articles[at].hidden = true;
  at = Math.min(articles.length - 1, Math.max(0, index));
  articles[at].hidden = false;
  put("place", page.answers[at].answer);
  showTyped(false);
  show();
  if ($("#answers").getBoundingClientRect().top < 0) $("#answers").scrollIntoView();
}

function goToUnmarked() {
  const order = page.answers.map((_, step) => (at + 1 + step) % articles.length);
  go(order.find((index) => !isMarked(index)) ?? at);
}

function showTyped(typed = articles[at].querySelector(".typed").hidden) {
  articles[at].querySelector(".typed").hidden = !typed;
  articles[at].querySelector(".prose").hidden = typed;
  $("#typed").setAttribute("aria-pressed", typed);
}

const KEYS = {
  Enter: () => go(at + 1),
  ArrowRight: () => go(at + 1),
  ArrowLeft: () => go(at - 1),
  Home: () => go(0),
  0: () => change({ ticks: {}, score: 0 }),
  c: () => $("#comment").focus(),
  d: save,
  f: full,
  h: () => tick(lastTicked, 0.5),
  n: goToUnmarked,
  s: () => ($("#score").focus(), $("#score").select()),
  v: () => showTyped(),
  x: () => setTicks({}),
};
[..."123456789"].forEach((key, index) => (KEYS[key] = () => tick(index, 1)));
[...REUSE_KEYS].forEach((key, index) => (KEYS[key] = () => reuse(reusable()[index])));

function actionFor(event) {
  const { key, target } = event;
  const control = event.ctrlKey || event.metaKey;
  if (event.isComposing) return null;
  if (target.matches("textarea, [type=text]")) {
    if (key === "Enter" && control && target === $("#comment")) return keepComment;
    if (key === "Enter" && !event.shiftKey) return () => target.reportValidity() && target.blur();
    return key === "Escape" ? () => (target.blur(), show()) : null;
  }
  if (control || event.altKey || (key === "Enter" && target.matches("button, summary"))) return null;
  return KEYS[key.length === 1 ? key.toLowerCase() : key];
}

addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
// After a click, Enter should go on to the next answer, and not press that button again.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
addEventListener("storage", () => (load(), listReusable(), show()));
addEventListener("beforeunload", (event) => !stored && isUnsaved() && event.preventDefault());

const BUTTONS = {
  full,
  keep: keepComment,
  next: KEYS.Enter,
  onward: KEYS.Enter,
  open: () => $("#file").click(),
  previous: KEYS.ArrowLeft,
  save,
  typed: KEYS.v,
  zero: KEYS[0],
};
for (const [id, action] of Object.entries(BUTTONS)) $(`#${id}`).onclick = action;
lines.forEach((line, index) => {
  line.querySelector("input").onchange = () => tick(index, 1);
  line.querySelector("button").onclick = () => tick(index, 0.5);
});
$("#score").oninput = typeScore;
$("#comment").oninput = () => change({ own: $("#comment").value });
$("#file").onchange = () => $("#file").files[0] && open($("#file").files[0]);

load();
if (!state.has("browser")) put("browser", newId());
listReusable();
go(page.answers.findIndex(({ answer }) => answer === state.get("place")));
