// Keeping the reader's place while a tab loads an edited session again. DSH would load only the newest turns.

import { type Context, chatOnScreen, earlierHistory } from "./dsh";

/** DSH draws the returning rows over several frames. */
const SETTLING_MS = 800;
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
  hold(chat, anchors);
}

/** The rows from the top of the view downwards. If those in view all go, the next one takes their place. */
function anchorsOf({ scroller, rows }: Chat): Anchor[] {
  const view = scroller.getBoundingClientRect();
  return [...rows()].flatMap(([key, row]) => {
    const { top, bottom, height } = row.getBoundingClientRect();
    return height > 0 && bottom > view.top ? [{ key, top: top < view.bottom ? top : view.top }] : [];
  });
}

function hold({ scroller, rows, scrollBy }: Chat, anchors: Anchor[]): void {
  const holding = new AbortController();
  const { signal } = holding;
  for (const type of READER_INPUT) scroller.addEventListener(type, () => holding.abort(), { signal, passive: true });
  let until: number | undefined;
  // Timed by frames, since a tab in the background draws nothing until it is shown.
  requestAnimationFrame(function align(now) {
    until ??= now + SETTLING_MS;
    if (signal.aborted) return;
    const present = rows();
    const anchor = anchors.find(({ key }) => present.get(key)?.offsetHeight);
    const row = anchor && present.get(anchor.key);
    const shift = row ? row.getBoundingClientRect().top - anchor.top : 0;
    if (Math.abs(shift) >= 1) scrollBy(shift);
    if (now < until) requestAnimationFrame(align);
    else holding.abort();
  });
}
