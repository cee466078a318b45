// One image on the wall.

import type { Image } from "../../shared/documents";
import { ui } from "../dsh";
import { Picture } from "./picture";
import { t } from "./words";

export function Tile({ image, onOpen }: { image: Image; onOpen(image: Image): void }) {
  return (
    <div className="dshkeep-images-tile" data-state={image.state} title={nameOf(image)}>
      <Picture image={image} size="thumb" alt={nameOf(image)} />
      <span className="dshkeep-images-marks">
        <Marks image={image} />
      </span>
      {/* Out of the tab order: on the wall, Enter does the same. */}
      <button
        type="button"
        tabIndex={-1}
        aria-label={t("enlarge")}
        onClick={(event) => {
          event.stopPropagation();
          onOpen(image);
        }}
      >
        <ui.IconFullscreenOutlineRegular size={12} />
      </button>
    </div>
  );
}

export function Marks({ image }: { image: Image }) {
  return (
    <>
      {image.state !== "in-context" && <ui.Tag>{t(image.state)}</ui.Tag>}
      {!image.stored && <ui.Tag tone="warning">{t("missing")}</ui.Tag>}
    </>
  );
}

export function nameOf({ number, name }: Image): string {
  // As text, so that it reads as the command line takes it: 1200, not 1,200.
  const numbered = t("numbered", { number: String(number) });
  return name ? `${numbered} · ${name}` : numbered;
}
