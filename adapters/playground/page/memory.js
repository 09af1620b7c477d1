// What a reload must not lose. Each tab has its own, so that two tabs can play two people.
const ofOneRun = () => ({ read: {}, folded: {}, staffScroll: 0 });

export const memory = JSON.parse(sessionStorage.getItem("memory")) ?? {
  showing: "customer",
  drafts: {},
  restarted: false,
  unsent: [],
  ...ofOneRun(),
};
addEventListener("pagehide", () => sessionStorage.setItem("memory", JSON.stringify(memory)));

export function enterRun(run) {
  if (memory.run && memory.run !== run) forgetLastRun();
  memory.run = run;
}

// The new run reuses the threads' addresses, so a reply left there could reach someone else.
function forgetLastRun() {
  Object.assign(memory, ofOneRun(), { restarted: true });
  for (const [key, draft] of Object.entries(memory.drafts)) {
    draft.error = draft.file ? `الملف «${draft.file.name}» محتاج يترفع تاني.` : "";
    draft.file = null;
    if (!draft.thread) continue;
    if (draft.text.trim()) memory.unsent.push(draft.text);
    delete memory.drafts[key];
  }
}
