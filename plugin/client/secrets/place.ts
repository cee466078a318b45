// Naming a place that holds a secret.

import { shortId } from "../format";
import { t } from "./words";

const KINDS = ["log", "cache", "store", "spill", "scratch", "trash", "upload", "foreign"] as const;

export function kindName(kind: string): string {
  const known = KINDS.find((each) => each === kind);
  return known ? t(`kind.${known}`) : kind;
}

/** A scratch file or an upload is known by its own name, and not only by its session's. */
export function fileName(place: { kind: string; path: string }): string | undefined {
  return place.kind === "scratch" || place.kind === "upload" ? place.path.split(/[\\/]/).at(-1) : undefined;
}

export function placeName(place: { id: string | null; title: string | null; path: string | null }): string {
  return place.title ?? (place.id ? shortId(place.id) : (place.path ?? ""));
}
