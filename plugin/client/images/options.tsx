// What may go to the trash along with an offload.

import type { OptionsProps } from "../change";
import { ui } from "../dsh";
import { t } from "./words";

export function OffloadOptions({ request, plan, revise }: OptionsProps) {
  if (request.verb !== "offload") return null;
  const { delete_stored = false, even_if_shared = false, delete_source = false } = request;
  const shared = plan?.spared.some((remark) => remark.code === "object-shared");
  return (
    <div className="dshkeep-offload-options">
      <ui.Checkbox
        label={t("deleteStored")}
        checked={delete_stored}
        onChange={(on) => revise({ ...request, delete_stored: on, even_if_shared: false })}
      />
      {/* Once ticked, nothing is spared any more (or the plan is refused), and the box must stay to be unticked. */}
      {delete_stored && (shared || even_if_shared) && (
        <ui.Checkbox
          className="dshkeep-offload-shared"
          label={t("evenIfShared")}
          checked={even_if_shared}
          onChange={(on) => revise({ ...request, even_if_shared: on })}
        />
      )}
      <ui.Checkbox
        label={t("deleteSource")}
        checked={delete_source}
        onChange={(on) => revise({ ...request, delete_source: on })}
      />
    </div>
  );
}
