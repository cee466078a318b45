// Naming a place that holds a secret.

import { shortId } from "../format";
import { t } from "./words";

const KINDS = ["log", "cache", "store", "spill", "trash", "upload", "foreign"] as const;

export function kindName(kind: string): string {
  const known = KINDS.find((each) => each === kind);
  return known ? t(`kind.${known}`) : kind;
}

export function placeName(place: { id: string | null; title: string | null; path: string | null }): string {
  return place.title ?? (place.id ? shortId(place.id) : (place.path ?? ""));
}
