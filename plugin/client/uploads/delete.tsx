// Deleting one upload from a session that stays.

import type { Upload } from "../../shared/documents";
import { type OptionsProps, runChange } from "../change";
import { t } from "./words";

export function deleteUpload(session: string, { name, number }: Upload, all: Upload[]): void {
  // Numbers shift when a turn is deleted, so the name is used wherever it is enough.
  const isEnough = !name.startsWith("#") && all.filter((each) => each.name === name).length === 1;
  const names = [isEnough ? name : `#${number}`];
  void runChange("sessions", { verb: "upload-rm", session, names }, { alwaysAsk: true, Options });
}

function Options({ request, plan, revise }: OptionsProps) {
  if (request.verb !== "upload-rm") return null;
  const isShared = plan && [...plan.skipped, ...plan.remarks].some((each) => "ids" in each);
  if (plan && !isShared && !request.even_if_shared) return null;
  return (
    <label className="dshkeep-bar">
      <input
        type="checkbox"
        checked={request.even_if_shared ?? false}
        onChange={() => revise({ ...request, even_if_shared: !request.even_if_shared })}
      />
      <span className="dshkeep-grow">{t("evenIfShared")}</span>
    </label>
  );
}
