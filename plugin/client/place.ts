// The reader's place in DSH's chat: going to a turn, and staying put while an edited session loads again.
// Left to itself, DSH shows only the newest turns.

import { type Context, chatOnScreen, earlierHistory, hasLoaded, loadBackTo } from "./dsh";

/** DSH draws the returning rows over several frames. */
const SETTLING_MS = 800;
const OPENING_MS = 10_000;
const MARGIN = 16;
const READER_INPUT = ["wheel", "touchstart", "pointerdown", "keydown"];

interface Anchor {
  key: string;
  top: number;
}

type Chat = NonNullable<ReturnType<typeof chatOnScreen>>;

export async function keepingPlace(ctx: Context, id: string, reload: () => Promise<void>): Promise<void> {
  const chat = chatOnScreen(id);
  if (!chat || chat.followsTheEnd) return reload();
  const anchors = anchorsOf(chat);
  const history = earlierHistory(ctx, id);
  await reload();
  if (history.isMissing()) {
    // Until it is back, the chat holds only turns that the reader was not looking at.
    chat.flow.style.opacity = "0";
    await history.load().finally(() => chat.flow.style.removeProperty("opacity"));
  }
  hold(chat, () => {
    const present = chat.rows();
    const anchor = anchors.find(({ key }) => present.get(key)?.offsetHeight);
    const row = anchor && present.get(anchor.key);
    return row ? row.getBoundingClientRect().top - anchor.top : 0;
  });
}

/** Opens the session in DSH, at the turn if one is given and DSH draws it. */
export async function openAt(ctx: Context, id: string, turn: number | null): Promise<void> {
  ctx.uiWorkspace.openSession(id);
  if (turn === null) return;
  const until = performance.now() + OPENING_MS;
  while (!(hasLoaded(ctx, id) && chatOnScreen(id)) && performance.now() < until)
    await new Promise(requestAnimationFrame);
  await loadBackTo(ctx, id, turn);
  const chat = chatOnScreen(id);
  if (!chat) return;
  hold(chat, () => {
    const row = chat.startOfTurn(turn);
    return row ? row.getBoundingClientRect().top - chat.scroller.getBoundingClientRect().top - MARGIN : 0;
  });
}

/** The rows from the top of the view downwards. If those in view all go, the next one takes their place. */
function anchorsOf({ scroller, rows }: Chat): Anchor[] {
  const view = scroller.getBoundingClientRect();
  return [...rows()].flatMap(([key, row]) => {
    const { top, bottom, height } = row.getBoundingClientRect();
    return height > 0 && bottom > view.top ? [{ key, top: top < view.bottom ? top : view.top }] : [];
  });
}

/** Scrolls by what `drift` measures, until the chat has settled or the reader takes over. */
function hold({ scroller, scrollBy }: Chat, drift: () => number): void {
  const holding = new AbortController();
  const { signal } = holding;
  for (const type of READER_INPUT) scroller.addEventListener(type, () => holding.abort(), { signal, passive: true });
  let until: number | undefined;
  // Timed by frames, since a tab in the background draws nothing until it is shown.
  requestAnimationFrame(function align(now) {
    until ??= now + SETTLING_MS;
    if (signal.aborted) return;
    const shift = drift();
    if (Math.abs(shift) >= 1) scrollBy(shift);
    if (now < until) requestAnimationFrame(align);
    else holding.abort();
  });
}
