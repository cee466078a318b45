// A ZIP file that the host holds for this tab, and moving it between the two.

import type { Progress, Reply, Transfer } from "../../shared/api";
import { CallError, call, unwrapped, wordFault } from "../api";

const KEEP_MS = 30_000;

export interface Held extends Transfer {
  /** Has the host remove the file. */
  end(): void;
  /** Hands the file to the browser's downloads. The host removes it once it is fetched. */
  download(name: string): Promise<void>;
}

/** `bytes` is the size of what will be uploaded. Whatever gets lost here, the host removes a file that nobody keeps. */
export async function beginTransfer(bytes = 0): Promise<Held> {
  const transfer = await call("sessions", "beginTransfer", { bytes });
  const { id } = transfer;
  const timer = setInterval(() => call("sessions", "keepTransfer", { id }).catch(() => {}), KEEP_MS);
  let held = true;
  function letGo() {
    held = false;
    clearInterval(timer);
    window.removeEventListener("pagehide", end);
  }
  function end() {
    // Unlike a call, a beacon outlives its page.
    if (held) navigator.sendBeacon("api/dshkeep/sessions", JSON.stringify({ method: "endTransfer", params: { id } }));
    letGo();
  }
  async function download(name: string) {
    // If the file has gone, as after a restart, this says so. A download would fail out of our sight.
    await call("sessions", "keepTransfer", { id });
    letGo();
    Object.assign(document.createElement("a"), { href: `api/dshkeep/download?transfer=${id}`, download: name }).click();
  }
  window.addEventListener("pagehide", end);
  return { ...transfer, end, download };
}

/** The browser reads the file as it sends it. `fetch` would do too, but cannot say how far it is. */
export async function upload(
  { id }: Transfer,
  file: File,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  signal.throwIfAborted();
  const request = new XMLHttpRequest();
  request.open("POST", `api/dshkeep/upload?transfer=${id}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded }) => onProgress({ done: loaded, total: file.size });
  signal.addEventListener("abort", () => request.abort());
  await new Promise((ended) => {
    request.onloadend = ended;
    request.send(file);
  });
  signal.throwIfAborted();
  if (request.status === 0) throw new CallError(wordFault("unreachable", file.name));
  unwrapped("sessions", request.status, request.response as Reply<null> | null);
}
