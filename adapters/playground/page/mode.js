// Who is answering. A key proves nothing, so the newest answer has the last word.
const badge = document.querySelector("#mode");
const dialog = document.querySelector("#about-mode");
let model = null;

export function showModel(name) {
  model = name;
  badge.onclick = () => dialog.showModal();
  badge.hidden = false;
  show(model ? "claude" : "limited");
}

export function noteAnswer({ outcome, why }) {
  const mode = { answered: "claude", limited: "down" }[outcome];
  if (!model || !mode) return;
  document.querySelector("#why").textContent = why;
  show(mode);
}

function show(mode) {
  badge.className = mode;
  badge.textContent = {
    limited: "وضع محدود · إزاي أشغّل Claude؟",
    claude: `اللي بيرد: ${model}`,
    down: "آخر رد من الوضع المحدود · ليه؟",
  }[mode];
  for (const part of dialog.querySelectorAll("[data-mode]")) part.hidden = part.dataset.mode !== mode;
}
