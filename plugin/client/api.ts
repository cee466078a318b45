// Calls to the engine, through the host.

import type { Call, Component, EngineFault, Methods, News, Progress, Reply } from "../shared/api";
import type { Remark } from "../shared/documents";
import { language } from "./locale";
import { t } from "./words";

export interface CallOptions {
  /** Called now and then while the call takes long. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** A change that is sent again with the same ticket is made only once. */
  ticket?: string;
  /** Aborting rejects the call with the signal's reason. It stops a search in the engine, and never a change. */
  signal?: AbortSignal | undefined;
}

export interface PartialOptions<Value> extends CallOptions {
  /** Called with each new piece of the answer, in order. The call still resolves to the whole. */
  onPartial?: ((part: Value) => void) | undefined;
}

/** Not `randomUUID`, which a page served over plain HTTP to another machine lacks. */
export const newTicket = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

type Params<Method> = Method extends { params: infer Value } ? Value : never;
type Answer<Method> = Method extends { value: infer Value } ? Value : never;

const POLL_MS = 300;

export class CallError extends Error {
  readonly remark: Remark;

  constructor(remark: Remark) {
    super(remark.message);
    this.remark = remark;
  }
}

/** What to tell the user about anything that was thrown. */
export function remarkOf(error: unknown): Remark {
  return error instanceof CallError ? error.remark : { code: "unexpected", message: causeOf(error), hint: null };
}

/** Words for the failures in which the engine has no say. */
export function wordFault(code: EngineFault["code"] | "unreachable" | "signed-out" | "switched-off", detail: string) {
  const remark: Remark = { code, message: t(code, { detail }), hint: t(`${code}.hint`) };
  return code === "engine-stopped" ? ({ ...remark, remedy: "diagnostics" } satisfies Remark) : remark;
}

/** Rejects with a `CallError`, unless it was aborted. */
export async function call<Name extends Component, Method extends keyof Methods[Name] & string>(
  component: Name,
  method: Method,
  params: Params<Methods[Name][Method]>,
  { onProgress, onPartial, signal, ticket = newTicket() }: PartialOptions<Answer<Methods[Name][Method]>> = {},
): Promise<Answer<Methods[Name][Method]>> {
  const body: Call = { method, params, language: language.getSnapshot() };
  if (onPartial) {
    return post(component, { ...body, stream: true }, signal, (news) =>
      "part" in news ? onPartial(news.part) : onProgress?.(news.progress),
    );
  }
  if (!onProgress) return post(component, body, signal);
  const stopPolling = pollProgress(ticket, onProgress);
  try {
    return await post(component, { ...body, ticket }, signal);
  } finally {
    stopPolling();
  }
}

async function post<Value>(
  component: Component,
  body: Call,
  signal?: AbortSignal,
  hear?: (news: News<Value>) => void,
): Promise<Value> {
  // Relative, because the desktop app serves the page from a scheme of its own.
  const response = await fetch(`api/dshkeep/${component}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: signal ?? null,
  }).catch((error: unknown) => {
    signal?.throwIfAborted();
    throw new CallError(wordFault("unreachable", causeOf(error)));
  });
  const reply: Reply<Value> | null = await (hear ? replyAfterNews(response, hear, signal) : response.json()).catch(
    () => null,
  );
  signal?.throwIfAborted();
  return unwrapped(component, response.status, reply);
}

/** Throws a `CallError` for anything but a good reply. */
export function unwrapped<Value>(component: Component, status: number, reply: Reply<Value> | null): Value {
  if (status === 401) throw new CallError(wordFault("signed-out", ""));
  if (status === 404) throw new CallError(wordFault("switched-off", component));
  if (reply?.ok) return reply.value;
  if (!reply?.error) throw new CallError(wordFault("unreachable", `HTTP ${status}`));
  const { code, message } = reply.error;
  throw new CallError(code === "engine-missing" || code === "engine-stopped" ? wordFault(code, message) : reply.error);
}

/** Null if the stream ends without a reply. */
async function replyAfterNews<Value>(
  response: Response,
  hear: (news: News<Value>) => void,
  signal?: AbortSignal,
): Promise<Reply<Value> | null> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const lines = piece.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      signal?.throwIfAborted();
      const message: News<Value> | Reply<Value> = JSON.parse(line);
      if ("ok" in message) return message;
      hear(message);
    }
  }
  return null;
}

/** For a call whose answer comes in one piece. */
function pollProgress(ticket: string, report: (progress: Progress) => void): () => void {
  let stopped = false;
  let timer = setTimeout(poll, POLL_MS);
  async function poll() {
    // The call itself reports any failure.
    const progress = await call("core", "progress", { ticket }).catch(() => null);
    if (stopped) return;
    if (progress) report(progress);
    timer = setTimeout(poll, POLL_MS);
  }
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
