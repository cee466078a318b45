// Selecting many images at once.

import { useState } from "react";
import type { Image } from "../../shared/documents";
import { ui } from "../dsh";
import { t } from "./words";

interface Props {
  /** Oldest first. */
  images: Image[];
  anySelected: boolean;
  onSelect(images: Image[]): void;
}

export function Selectors({ images, anySelected, onSelect }: Props) {
  const [typed, setTyped] = useState("10");
  const valid = /^\d+$/.test(typed);
  const amount = Number(typed);
  const values = { count: valid ? amount : "N" };
  const sent = images.filter((image) => image.state === "in-context");
  const button = (label: string, possible: boolean, selection: Image[]) => (
    <ui.Button size="sm" disabled={!possible} onClick={() => onSelect(selection)}>
      {label}
    </ui.Button>
  );
  return (
    <div className="dshkeep-bar">
      <span className="dshkeep-quiet">{t("select")}</span>
      {button(t("all"), sent.length > 0, sent)}
      {button(t("none"), anySelected, [])}
      <span className="dshkeep-images-amount">
        <input
          className="dshkeep-choice"
          type="number"
          min={0}
          aria-label={t("amount")}
          aria-invalid={!valid}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        {button(t("oldest", values), valid, sent.slice(0, amount))}
        {button(t("allBut", values), valid, sent.slice(0, Math.max(0, sent.length - amount)))}
      </span>
    </div>
  );
}
