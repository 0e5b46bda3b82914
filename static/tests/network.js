import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A way to a server on loopback that can fail as Wi-Fi does: with no error, and nothing closed. */
export async function startNetwork(serverUrl) {
  const sockets = new Set();
  let isCut = false;
  const keep = (socket) => {
    sockets.add(socket);
    return socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket));
  };
  const listener = createServer((browser) => {
    keep(browser);
    if (isCut) return;
    const server = keep(connect(new URL(serverUrl).port, "127.0.0.1"));
    browser.pipe(server).pipe(browser);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${listener.address().port}`,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.unpipe();
    },
    /** New connections work again. Those that were cut stay dead. */
    mend() {
      isCut = false;
    },
    close() {
      for (const socket of sockets) socket.destroy();
      listener.close();
    },
  };
}
