// An uploaded file in the reading pane.

import { createContext, type ReactNode, useCallback, useContext } from "react";
import type { Attachment, Upload } from "../../shared/documents";
import { type CallOptions, call } from "../api";
import { ui } from "../dsh";
import { size } from "../format";
import { useLoaded } from "../loading";
import { t } from "./words";

/** How to delete one. The pane inside a plan's dialog has none, since it only reads. */
export const DeleteUpload = createContext<((session: string, upload: Upload, all: Upload[]) => void) | null>(null);

const Listed = createContext<{ session: string; uploads: Upload[] } | null>(null);

/** Tells the files inside it whether they are still stored. `session` is null if there are none, or if it is in the trash. */
export function Uploads({ session, children }: { session: string | null; children: ReactNode }) {
  const { value } = useLoaded(
    useCallback(
      async (options: CallOptions) =>
        session ? { session, uploads: await call("sessions", "uploads", { session }, options) } : null,
      [session],
    ),
  );
  return <Listed.Provider value={value?.session === session ? value : null}>{children}</Listed.Provider>;
}

export function UploadTag({ file, name }: { file: Attachment; name: string }) {
  const listed = useContext(Listed);
  const deleteUpload = useContext(DeleteUpload);
  const upload = listed?.uploads.find((each) => each.attachment === file.id && each.name === file.name);
  const detail = upload?.stored === false ? t("gone") : file.size !== null && size(file.size);
  return (
    <>
      <ui.Tag className="dshkeep-clipped">{[name, detail].filter(Boolean).join(" · ")}</ui.Tag>
      {deleteUpload && listed && upload?.stored && (
        <ui.Button
          size="sm"
          title={t("delete", { name })}
          aria-label={t("delete", { name })}
          onClick={() => deleteUpload(listed.session, upload, listed.uploads)}
        >
          <ui.IconTrashOutlineRegular size={14} />
        </ui.Button>
      )}
    </>
  );
}
