// The large view of one image, with the way to its neighbours.

import { useEffect } from "react";
import type { Image } from "../../shared/documents";
import { ui } from "../dsh";
import { dateTime, size } from "../format";
import { Modal } from "../parts";
import { Picture } from "./picture";
import { Marks, nameOf } from "./tile";
import { t } from "./words";

interface Props {
  images: Image[];
  /** Of the image to show, if any. */
  number: number | undefined;
  selected: Image[];
  onSelect(images: Image[]): void;
  onPutBack(image: Image): void;
  onView(image: Image | undefined): void;
}

export function Viewer({ images, number, selected, onSelect, onPutBack, onView }: Props) {
  const index = images.findIndex((each) => each.number === number);
  const [previous, image, next] = index < 0 ? [] : [images[index - 1], images[index], images[index + 1]];
  useEffect(() => {
    function step({ key }: KeyboardEvent) {
      const neighbour = key === "ArrowLeft" ? previous : key === "ArrowRight" ? next : undefined;
      if (neighbour) onView(neighbour);
    }
    document.addEventListener("keydown", step, true);
    return () => document.removeEventListener("keydown", step, true);
  }, [previous, next, onView]);
  if (!image) return null;

  const facts = [
    t(image.source),
    image.turn !== null && t("turn", { turn: image.turn }),
    dateTime(image.time),
    `${image.width} × ${image.height}`,
    size(image.bytes),
    t("cost", { count: image.tokens }),
  ];
  const footer = (
    <>
      <ui.Checkbox
        className="dshkeep-viewer-select"
        label={t("select")}
        checked={selected.includes(image)}
        onChange={(on) => onSelect(on ? [...selected, image] : selected.filter((each) => each !== image))}
      />
      {image.state === "offloaded" && (
        <ui.Button
          variant="outline"
          onClick={() => {
            onView(undefined); // The arrow keys would go on turning its pages behind the dialog.
            onPutBack(image);
          }}
        >
          {t("putBack")}
        </ui.Button>
      )}
      <ui.Button variant="outline" aria-label={t("previous")} disabled={!previous} onClick={() => onView(previous)}>
        <ui.IconChevronLeftOutlineRegular size={14} />
      </ui.Button>
      <ui.Button variant="outline" aria-label={t("next")} disabled={!next} onClick={() => onView(next)}>
        <ui.IconChevronRightOutlineRegular size={14} />
      </ui.Button>
    </>
  );
  return (
    <Modal className="dshkeep-viewer" title={nameOf(image)} onClose={() => onView(undefined)} footer={footer}>
      <div className="dshkeep-viewer-stage">
        <Picture image={image} size="full" alt={nameOf(image)} />
      </div>
      <div className="dshkeep-bar">
        <span className="dshkeep-quiet">{facts.filter(Boolean).join(" · ")}</span>
        <Marks image={image} />
      </div>
      {image.path && <div className="dshkeep-quiet dshkeep-code">{image.path}</div>}
    </Modal>
  );
}
