// A view's state is its form's named fields. This keeps them for each entry of the tab's history, so that reload
// and Back give back what was on screen. Its settings and step, but never its text, also outlast the browser.
// A link is the same fields as a query (`copy.js`).
import { takeCarried, takenBy } from "./carry.js";
import { controlsOf, element, on, OWN_TOKENIZERS, readFields, readOptions, refresh, utf8Length, writeFields } from "./dom.js";
import { hasReplaced, isAnother, keep, offerTexts, recentTexts, saveTexts, startAnother } from "./recent.js";
import { chooseState, textFor } from "./state-choice.js";
import { loadLasting, loadList, pack, saveLasting, saveList, unpack } from "./storage.js";

const EARLIER_VIEWS = 40;
const SAVE_AFTER_MS = 300;
const FORMS = "form[data-widget]";
const STEPS = ["step", "beat", "step_in", "position"];
const CHOICES = "select, [type=radio], [type=checkbox]";
const NUMBERS = "[type=number], [type=range], [inputmode=numeric], [inputmode=decimal], [name=guess]";

const entry = history.state?.entry ?? Math.random();
const language = document.documentElement.lang;
const linked = new URLSearchParams(location.search);
const forms = [...document.querySelectorAll(FORMS)];
/** For each form: the fields that the server `drew` and the `choices` it gave, the reader's `own` text, and when its text was `chosenAt`. */
const notes = new WeakMap();
const lastTexts = new WeakMap();
const ready = new WeakSet();
const unsaved = new Set();

const boxOf = (form) => form.querySelector("textarea[name=text]");
const figureOf = (form) => form.closest("[data-figure]")?.dataset.figure;
const isTool = (form) => form.matches("[data-remember]");
const returns = (form) => isTool(form) || Boolean(figureOf(form));
const follows = (form) => isTool(form) && Boolean(boxOf(form)?.matches("[data-follow]"));
const presetsOf = (form) =>
  Object.fromEntries([...form.querySelectorAll("[data-preset]")].map(({ value, dataset }) => [value, JSON.parse(dataset.preset)]));
/** The fields that say where in its text a view is. A `data-place` holds its field's value at the beginning. */
const placesIn = (form) => [...form.querySelectorAll("[data-place], [data-lapses]")];

/** The fields that belong to a text, with their usual values. A widget adds to them: `data-with-text="mode=text"`. */
function textFieldsOf(form) {
  const added = new URLSearchParams(form.querySelector("[data-with-text]")?.dataset.withText);
  return { text: "", original: "", ...Object.fromEntries(added) };
}

/** Each `name=value` that can be chosen. A list that is drawn later may quote the reader's text. */
function choicesIn(form) {
  const valuesOf = (control) => (control.options ? [...control.options].map(({ value }) => value) : [control.value, ""]);
  return new Set(controlsOf(form).filter((each) => each.matches(CHOICES)).flatMap((each) => valuesOf(each).map((value) => `${each.name}=${value}`)));
}

function notesOf(form) {
  if (!notes.has(form)) notes.set(form, { drew: readFields(form), choices: choicesIn(form), chosenAt: 0 });
  return notes.get(form);
}

function slotOf(form) {
  if (figureOf(form)) return `figure:${figureOf(form)}`;
  const twins = forms.filter((each) => each.dataset.widget === form.dataset.widget);
  return `fields:${location.pathname}:${form.dataset.widget}${twins.indexOf(form) || ""}`;
}

/** Whether a form differs from what the server drew with the page. */
export function isChanged(form) {
  const fields = readFields(form);
  return Object.entries(notesOf(form).drew).some(([name, value]) => (fields[name] ?? "") !== value);
}

// Saving.

function saveSoon(form) {
  if (!unsaved.size) setTimeout(saveNow, SAVE_AFTER_MS);
  unsaved.add(form);
}

export function saveNow() {
  saveTexts();
  const waiting = [...unsaved].filter((form) => ready.has(form));
  unsaved.clear();
  waiting.forEach(saveView);
  offerTexts();
}

/** The reader's changes that may outlast the tab. What only makes sense with a text of theirs goes with that text. */
function lastingFields(form) {
  const { drew, choices } = notesOf(form);
  const changes = Object.entries(readFields(form)).filter(([name, value]) => value !== (drew[name] ?? ""));
  const is = (name, selector) => controlsOf(form).find((each) => each.name === name).matches(selector);
  const hasText = changes.some(([name]) => !is(name, `${CHOICES}, ${NUMBERS}, [type=hidden], [data-local], [data-unused] *`));
  const ofText = [...STEPS, ...placesIn(form).map(({ name }) => name), ...Object.keys(textFieldsOf(form))];
  return Object.fromEntries(changes.filter(([name, value]) => {
    if (hasText && (ofText.includes(name) || value === "own")) return false;
    return STEPS.includes(name) || choices.has(`${name}=${value}`) || (is(name, NUMBERS) && /^[\d.,]{0,12}$/.test(value));
  }));
}

/** The fields that hold an example, each with its preset's name, or with "" if the page came with it. */
function examplesIn(form, fields) {
  const { drew, own } = notesOf(form);
  const presets = Object.entries(presetsOf(form));
  const examples = {};
  for (const control of controlsOf(form)) {
    const { name } = control, value = fields[name];
    if (name in textFieldsOf(form) && own?.text && own.text === fields.text) continue;
    const isTyped = !control.matches(`${CHOICES}, ${NUMBERS}, [type=hidden]`);
    // A link may set a choice under another name, as `model` sets the tokenizer.
    const isUsual = !form.matches("[data-given]") || (isTyped && String(linked) && !linked.has(name));
    const [preset] = (isTyped && value && presets.find(([, each]) => each[name] === value)) || [];
    if (isUsual && value === drew[name]) examples[name] = "";
    else if (preset) examples[name] = preset;
  }
  return examples;
}

function saveView(form) {
  const slot = slotOf(form);
  const { own, chosenAt } = notesOf(form);
  const views = loadList("views").filter((view) => view.slot !== slot || view.entry !== entry);
  if (isTool(form) || isChanged(form)) {
    const fields = readFields(form), places = placesIn(form).map(({ name }) => name);
    const examples = examplesIn(form, fields);
    views.unshift({ entry, slot, chosenAt, places, language, examples, size: utf8Length(fields.text), fields: pack(fields), own: own && pack(own) });
    const isLatest = (view) => views.find((each) => each.slot === view.slot) === view;
    saveList("views", views.filter((view, index) => index < EARLIER_VIEWS || isLatest(view)));
  } else {
    // A figure that is as its lesson has it must follow the lesson when that is edited.
    saveList("views", figureOf(form) ? views.filter((view) => view.slot !== slot) : views);
  }
  // Changes to what a link brought would mean something else without the link.
  if (returns(form) && !form.matches("[data-remember][data-given]")) saveLasting("settings", slot, lastingFields(form));
  markEntry(isTool(form) && form.matches("[data-given]") && isSpent(form) ? form : undefined);
}

/** A link's query leaves the address once it is out of date, and at once if it holds text. */
function isSpent(form) {
  const query = new URLSearchParams(location.search);
  return isChanged(form) || [...form.querySelectorAll("textarea[name]")].some(({ name }) => query.has(name));
}

function markEntry(spentForm) {
  const address = new URL(location.href);
  const lang = address.searchParams.get("lang");
  if (spentForm) address.search = new URLSearchParams({ ...readOptions(spentForm), ...(lang && { lang }) });
  if (history.state?.entry !== entry || address.href !== location.href) history.replaceState({ entry }, "", address);
}

// The reader's own text.

function offerOwn(form) {
  const { own } = notesOf(form);
  form.querySelector("[data-own-text]")?.toggleAttribute("hidden", !own?.text || own.text === boxOf(form).value);
}

function keepText(box) {
  const { form } = box;
  const isMain = box === boxOf(form);
  const fields = isMain ? textFor(textFieldsOf(form), readFields(form)) : { text: box.value };
  keep(box, fields, {
    at: Date.now(),
    slot: slotOf(form),
    page: document.title.split(" · ")[0],
    follows: isMain && follows(form),
    limit: Number(box.dataset.limit),
    holds: box.dataset.holds,
  });
  if (isMain) Object.assign(notesOf(form), { own: fields, chosenAt: Date.now() });
  lastTexts.set(box, box.value);
  offerOwn(form);
  ready.add(form);
  saveSoon(form);
}

/** The text now in the box is the reader's own. */
export const adopt = (form) => keepText(boxOf(form));

function leavePlace(form) {
  for (const field of form.querySelectorAll("[data-lapses]")) field.value = "";
}

/** Another text opens at its own beginning. */
function startOver(form) {
  for (const field of placesIn(form)) field.value = field.dataset.place ?? "";
  form.dispatchEvent(new Event("widget:text", { bubbles: true }));
}

/** Write fields that bring another text. The one that was there stays among the recent texts. */
export function replaceText(form, fields) {
  writeFields(form, fields);
  for (const box of form.querySelectorAll("textarea[name]")) {
    if (box.name in fields) startAnother(box), lastTexts.set(box, box.value);
  }
  startOver(form);
}

/** Put one of the reader's texts into a box. */
export function putBack(box, text) {
  const { form } = box;
  replaceText(form, box === boxOf(form) ? textFor(textFieldsOf(form), text) : { [box.name]: text.text });
  keepText(box);
  startAnother(box);
  form.dispatchEvent(new Event("widget:preset", { bubbles: true }));
  box.focus({ preventScroll: true });
  refresh(form);
}

// Giving back.

/** Make a form show a whole state, even where it has no such field or option until its result is drawn again. */
function restore(form, fields) {
  let isNew = false;
  for (const [name, value] of Object.entries(fields).filter(([, value]) => value)) {
    const control = controlsOf(form).find((each) => each.name === name);
    if (!control) {
      form.querySelector("[data-result]").append(element("input", { type: "hidden", name, value }));
      isNew = true;
    } else if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.prepend(new Option(value));
      isNew = true;
    }
  }
  if (!writeFields(form, fields) && !isNew) return;
  late.delete(form);
  for (const box of form.querySelectorAll("textarea[name]")) startAnother(box), lastTexts.set(box, box.value);
  form.dispatchEvent(new Event("widget:restored", { bubbles: true }));
  refresh(form);
}

export function reset(form) {
  const emptied = Object.fromEntries(Object.keys(readFields(form)).map((name) => [name, ""]));
  restore(form, { ...emptied, ...notesOf(form).drew });
  offerOwn(form);
}

/** What `chooseState` needs to know of a form. */
function describe(form) {
  const box = boxOf(form);
  return {
    slot: slotOf(form),
    returns: returns(form),
    follows: follows(form),
    limit: Number(box?.dataset.limit),
    keepsText: Boolean(box?.closest("[data-keeps-text]")),
    textFields: textFieldsOf(form),
    language,
    presets: presetsOf(form),
  };
}

/** What a link has brought for a form, if a link opened this page. The page's first tool gets what was carried. */
function linkFor(form, carried) {
  if (carried && form === forms.find(isTool)) return takenBy(form, carried);
  return carried || document.querySelector("[data-given]") ? {} : undefined;
}

async function recall(form, carried) {
  const kept = { fields: returns(form) ? loadLasting("settings", slotOf(form)) : {}, places: placesIn(form).map(({ name }) => name) };
  const sources = { views: loadList("views"), recent: recentTexts(), kept, link: linkFor(form, carried) };
  const chosen = chooseState({ form: describe(form), entry, now: Date.now(), ...sources });
  const fields = await unpack(chosen.fields);
  const own = chosen.own && (await unpack(chosen.own));
  if (ready.has(form)) return; // The reader has begun meanwhile.

  Object.assign(notesOf(form), { own, chosenAt: chosen.chosenAt });
  restore(form, fields);
  if (!chosen.isRevisit && form.matches("[data-remember][data-given]")) {
    const query = new URLSearchParams(location.search);
    for (const each of form.querySelectorAll("textarea[name]")) {
      if (!location.search || query.has(each.name)) keepText(each), startAnother(each);
    }
  }
  if (boxOf(form)) offerOwn(form);
  ready.add(form);
  if (isTool(form) || isChanged(form)) unsaved.add(form);
}

function hasOwnTokenizers() {
  const isBrought = forms.some((form) => form.querySelector("[data-brought]")?.value);
  try {
    return isBrought || OWN_TOKENIZERS in localStorage;
  } catch {
    return isBrought; // Storage is blocked.
  }
}

async function recallAll() {
  forms.forEach(notesOf);
  // Few readers have any, so the others are spared the request.
  if (hasOwnTokenizers()) await import("./own-tokenizers.js").then((own) => own.offerOwnTokenizers(), () => {});
  const carried = await takeCarried(forms.find(isTool));
  await Promise.all(forms.map((form) => recall(form, carried)));
  if (forms.length) markEntry();
  saveNow();
}

/** Settles once every form has its state back. The figures' own scripts have run before it starts. */
export const recalled = new Promise((resolve) => addEventListener("DOMContentLoaded", () => resolve(recallAll())));

// Listening. On the window, because the input of some controls is stopped at the document.

for (const type of ["input", "click", "toggle", "widget:updated", "stepper:moved"]) {
  addEventListener(type, ({ target }) => target.closest?.(FORMS) && saveSoon(target.closest(FORMS)), { capture: true });
}

addEventListener("input", (event) => {
  const { target } = event;
  const form = target.closest(FORMS);
  if (!form || target.matches("[data-local]")) return;
  leavePlace(form);
  if (target.matches("textarea[name]")) {
    if (isAnother(lastTexts.get(target) ?? target.defaultValue, target.value)) startOver(form);
    if (hasReplaced(event)) startAnother(target);
    keepText(target);
  } else if (boxOf(form) && target.name in textFieldsOf(form) && notesOf(form).own?.text === boxOf(form).value) {
    adopt(form);
  }
}, { capture: true });

// A result that arrives late brings fields of its own, which are not the reader's changes.
const late = new Set(forms.filter((form) => form.querySelector("[data-waiting]")));
addEventListener("widget:updated", ({ target: form }) => {
  if (form.querySelector("[data-waiting]") || !late.delete(form) || isChanged(form)) return;
  notesOf(form).drew = readFields(form);
});

on("click", "[data-preset]", (button, event) => {
  event.preventDefault();
  const { form } = button;
  const fields = JSON.parse(button.dataset.preset);
  if ("text" in fields) {
    replaceText(form, fields);
    notesOf(form).chosenAt = Date.now();
  } else {
    writeFields(form, fields);
  }
  offerOwn(form);
  ready.add(form);
  form.dispatchEvent(new Event("widget:preset", { bubbles: true }));
  refresh(form);
});

on("click", "[data-own-text]", ({ form }) => putBack(boxOf(form), notesOf(form).own));

addEventListener("hashchange", () => forms.length && markEntry());
addEventListener("pagehide", saveNow);
// A change of language reloads. A save during that might change the address, and Chromium then forgets the entry.
addEventListener("click", ({ target }) => target.matches?.("#languages a") && saveNow(), { capture: true });
addEventListener("visibilitychange", saveNow, { capture: true });
// A page that the browser kept whole must learn of the texts typed since, and be its tool's latest view again.
addEventListener("pageshow", ({ persisted }) => persisted && forms.filter(isTool).forEach(saveSoon));
