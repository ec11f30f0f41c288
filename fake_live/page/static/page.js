import { arrangement } from "./arrangement.js";
import { clipDetail, devices } from "./detail.js";
import { session } from "./session.js";

/**
 * @typedef {import("./shapes.js").LiveSet} LiveSet
 * @typedef {{playing: boolean, position: number, can_undo: boolean, can_redo: boolean}} Transport
 * @typedef {{revision: number, live: string, message: string, transport: Transport, set: LiveSet | null}} News
 */

const POLL_MS = 150;
const VIEWS = { session, arrangement, clip: clipDetail, devices };

/** @type {number | null} */
let revision = null;
/** @type {[number, number]} */
let meter = [4, 4];
let refusal = "";

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Changing text only when it differs keeps a screen reader from repeating it. @param {string} id @param {string} text */
function say(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/** @param {string} command @param {object} body */
async function ask(command, body) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token")}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${command}`, { method: "POST", headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The simulator is not running.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {LiveSet} set */
function showSet(set) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const panel = focused?.closest(".panel");
  for (const [id, view] of Object.entries(VIEWS)) part(id).replaceChildren(...view(set));
  const again = panel?.querySelector(`[data-place='${focused?.dataset.place}']`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  meter = set.meter;
  document.title = `${set.name || "Untitled"} · Simulated Live`;
  say("name", set.name || "Untitled");
  say("tempo", set.tempo.toFixed(2));
  say("meter", meter.join(" / "));
}

/** @param {Transport} transport */
function showTransport({ playing, position, can_undo, can_redo }) {
  const [beats, unit] = meter;
  const beat = Math.floor((position * unit) / 4);
  say("position", `${Math.floor(beat / beats) + 1}. ${(beat % beats) + 1}`);
  /** @type {HTMLElement | null} */ (document.querySelector(".playhead"))?.style.setProperty(
    "--beat",
    String(position),
  );
  part("play").ariaPressed = String(playing);
  part("undo").toggleAttribute("disabled", !can_undo);
  part("redo").toggleAttribute("disabled", !can_redo);
}

async function follow() {
  try {
    /** @type {News} */
    const news = await ask("set", { revision });
    revision = news.revision;
    if (news.set) showSet(news.set);
    showTransport(news.transport);
    say("version", `Simulated Live ${news.live} · no sound`);
    say("status", refusal || news.message);
    document.body.classList.remove("gone");
  } catch (error) {
    say("status", /** @type {Error} */ (error).message);
    document.body.classList.add("gone");
  }
  setTimeout(follow, POLL_MS);
}

document.addEventListener("click", (event) => {
  const button = /** @type {Element} */ (event.target).closest("button");
  if (!button) return;
  const { shows, place, command = "select" } = button.dataset;
  if (shows) {
    button.ariaPressed = String(!part(shows).toggleAttribute("hidden"));
  } else {
    refusal = "";
    ask(command, JSON.parse(place ?? "{}")).catch((error) => (refusal = error.message));
  }
});

function signIn() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) sessionStorage.setItem("token", token);
  history.replaceState(null, "", "/");
}

addEventListener("hashchange", signIn);
signIn();
follow();
