// A message's images and files.

import { useContext, useEffect, useState } from "react";
import type { Attachment } from "../../shared/documents";
import { call } from "../api";
import { ui } from "../dsh";
import { enqueue } from "../images/picture";
import { UploadTag } from "../uploads/tag";
import { InBackup } from "./target";
import { t } from "./words";

export function Attachments({ attachments }: { attachments: Attachment[] }) {
  if (attachments.length === 0) return null;
  return (
    <div className="dshkeep-read-files">
      {attachments.map((each, index) =>
        each.is_image ? (
          <Image key={`${index}:${each.id}`} image={each} />
        ) : (
          <UploadTag key={index} file={each} name={each.name ?? t("file")} />
        ),
      )}
    </div>
  );
}

/** The pixels come in a reply and not from an address, so the browser's cache keeps none that a purge would miss. */
function Image({ image }: { image: Attachment }) {
  const [large, setLarge] = useState(false);
  const [source, setSource] = useState<string | null>();
  const backup = useContext(InBackup);
  useEffect(() => {
    const wanted = { attachment: image.id, size: large ? "full" : "thumb" } as const;
    return enqueue(() =>
      (backup ? call("sessions", "backupPicture", { ...wanted, backup }) : call("core", "picture", wanted)).then(
        ({ type, data }) => setSource(`data:${type};base64,${data}`),
        () => setSource(null),
      ),
    );
  }, [image.id, large, backup]);
  const name = image.name ?? t("image");
  if (source === null) return <ui.Tag className="dshkeep-clipped">{`${name} · ${t("noImage")}`}</ui.Tag>;
  return (
    <button
      type="button"
      className="dshkeep-read-image"
      title={name}
      aria-expanded={large}
      onClick={() => setLarge(!large)}
    >
      {source && <img src={source} alt={name} />}
    </button>
  );
}
