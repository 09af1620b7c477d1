let mostBytes;

export function watch(handlers) {
  const socket = new WebSocket(`ws://${location.host}/board`);
  socket.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    mostBytes ??= news.setup.most_bytes;
    for (const kind in news) handlers[kind](news[kind]);
  };
  socket.onclose = () => {
    document.querySelector("#offline").hidden = false;
    setInterval(() => fetch("/healthz").then(() => location.reload(), () => {}), 1000);
  };
}

// Gives the reason if it is refused, and otherwise an empty string.
export async function act(action) {
  return (await post("/board", JSON.stringify(action))).text;
}

// One byte past the limit is enough to be refused, however large the file is.
export function attach(file) {
  const query = new URLSearchParams({ name: file.name });
  return post(`/board/attached?${query}`, file.slice(0, mostBytes + 1, file.type));
}

async function post(path, body) {
  try {
    const response = await fetch(path, { method: "POST", body });
    return { ok: response.ok, text: await response.text() };
  } catch {
    return { ok: false, text: "البرنامج واقف، فمفيش حاجة اتبعتت." };
  }
}
