// An image's pixels, fetched a few at a time.

import { useEffect, useRef, useState } from "react";
import type { Image } from "../../shared/documents";
import type { Dispose } from "../store";
import { t } from "./words";

/** All of a browser's tabs share six connections to DSH, and the chat needs some. */
const AT_ONCE = 3;

const waiting = new Set<() => Promise<void>>();
let running = 0;

/** The disposer cancels only a job that is still waiting: the host finishes a started one either way. */
export function enqueue(job: () => Promise<void>): Dispose {
  waiting.add(job);
  advance();
  return () => void waiting.delete(job);
}

function advance(): void {
  for (const job of waiting) {
    if (running >= AT_ONCE) return;
    waiting.delete(job);
    running += 1;
    void job().finally(() => {
      running -= 1;
      advance();
    });
  }
}

export function Picture({ image, size, alt }: { image: Image; size: "thumb" | "full"; alt: string }) {
  if (!image.stored) return <Blank label={alt} />;
  const url = `api/dshkeep/image?${new URLSearchParams({ attachment: image.attachment, size })}`;
  return <Fetched key={url} url={url} alt={alt} queued={size === "thumb"} />;
}

function Fetched({ url, alt, queued }: { url: string; alt: string; queued: boolean }) {
  const ref = useRef<HTMLImageElement>(null);
  const [outcome, setOutcome] = useState<"loaded" | "failed">();
  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    const load = () =>
      new Promise<"loaded" | "failed">((resolve) => {
        element.onload = () => resolve("loaded");
        element.onerror = () => resolve("failed");
        element.src = url;
      }).then(setOutcome);
    return queued ? enqueue(load) : void load();
  }, [url, queued]);
  if (outcome === "failed") return <Blank label={alt} note={t("unreadable")} />;
  return (
    <img ref={ref} className="dshkeep-picture" alt={alt} data-loaded={outcome} draggable={false} decoding="async" />
  );
}

function Blank({ label, note }: { label: string; note?: string }) {
  return (
    <span className="dshkeep-picture-blank dshkeep-quiet" role="img" aria-label={label}>
      <PictureIcon size={24} />
      {note}
    </span>
  );
}

/** DSH's icons include no picture. */
export function PictureIcon({ size = 16 }: { size?: number }) {
  return (
    <svg width={size} height={size} viewBox="0 0 24 24" fill="none" stroke="currentColor" aria-hidden="true">
      <g strokeWidth={1.4} strokeLinejoin="round">
        <rect x="3" y="4" width="18" height="16" rx="3.5" />
        <circle cx="8.75" cy="9.5" r="1.5" />
        <path d="m4 18 5-4 3 2.5 4.5-5 4.5 4.5" />
      </g>
    </svg>
  );
}
