import { post } from "./api.js";

const form = document.getElementById("pair");
const problem = form.querySelector("[role=alert]");

async function pair(pin) {
  try {
    await post("/api/pair", { pin });
    location.replace("/");
  } catch (error) {
    problem.textContent = error.message;
    problem.hidden = false;
  }
}

function pairByKey() {
  const key = location.hash.slice(1);
  history.replaceState(null, "", "/pair");
  if (key) pair(key);
}

form.onsubmit = (event) => {
  event.preventDefault();
  pair(form.elements.pin.value);
};
addEventListener("hashchange", pairByKey);
pairByKey();
