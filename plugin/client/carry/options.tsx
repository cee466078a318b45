// The choices above an import's plan: where missing workspaces are, what comes back although deleted, and schedules.

import { type ComponentType, type FormEvent, useState } from "react";
import { type CallOptions, call } from "../api";
import type { OptionsProps } from "../change";
import { Section } from "../change/plan";
import { Choice } from "../choice";
import { ui } from "../dsh";
import { titleOf } from "../format";
import { useLoaded } from "../loading";
import { PagedList } from "../paged";
import { FolderField } from "./folder";
import { t } from "./words";

// Neither is a full path, so no folder has these names.
const [KEEP, ANOTHER] = ["", "?"];
const loadWorkspaces = (options: CallOptions) => call("sessions", "workspaces", {}, options);

/** For one import. A question leaves the plan once it is answered, and these remember it so that it can be changed. */
export function importOptions(): ComponentType<OptionsProps> {
  const suggestions = new Map<string, string | null>();
  const places = new Map<string, string>();
  const spared = new Map<string, string | null>();

  return function Options({ request, plan, revise }) {
    const known = useLoaded(loadWorkspaces).value ?? [];
    if (request.verb !== "import") return null;
    for (const { path, suggestion } of plan?.warnings ?? [])
      if (path && suggestion !== undefined) suggestions.set(path, suggestion);
    for (const { id, title } of plan?.spared ?? []) if (id) spared.set(id, title ?? null);
    const also = request.also ?? [];

    const place = (old: string, folder: string) => {
      if (folder === KEEP) places.delete(old);
      else places.set(old, folder);
      revise({ ...request, map: [...places].map((pair) => pair.join("=")) });
    };
    const bringBack = (id: string, on: boolean) =>
      revise({ ...request, also: on ? [...also, id] : also.filter((each) => each !== id) });
    if (!plan && places.size + also.length === 0 && !request.schedules) return null;
    return (
      <>
        {suggestions.size > 0 && (
          <Section title={t("places")} urgent={false}>
            <PagedList rows={[...suggestions]} label={t("places")}>
              {([old, suggestion]) => (
                <Place key={old} {...{ old, suggestion, known }} folder={places.get(old) ?? KEEP} onChange={place} />
              )}
            </PagedList>
          </Section>
        )}
        {spared.size > 0 && (
          <Section title={t("spared")} urgent={false}>
            <PagedList rows={[...spared]} label={t("spared")}>
              {([id, title]) => (
                <li key={id}>
                  <ui.Checkbox
                    label={t("bringBack", { title: titleOf({ title }) })}
                    checked={also.includes(id)}
                    onChange={(on) => bringBack(id, on)}
                  />
                </li>
              )}
            </PagedList>
          </Section>
        )}
        <div>
          <ui.Checkbox
            label={t("schedules")}
            checked={request.schedules ?? false}
            onChange={(schedules) => revise({ ...request, schedules })}
          />
          <span className="dshkeep-hint dshkeep-quiet">{t("schedules.hint")}</span>
        </div>
      </>
    );
  };
}

interface PlaceProps {
  old: string;
  folder: string;
  suggestion: string | null;
  known: string[];
  onChange(old: string, folder: string): void;
}

function Place({ old, folder, suggestion, known, onChange }: PlaceProps) {
  const listed = [...new Set([...(suggestion ? [suggestion] : []), ...known])];
  const [typed, type] = useState<string>();
  function choose(value: string) {
    type(value === ANOTHER ? "" : undefined);
    onChange(old, value === ANOTHER ? KEEP : value);
  }
  // On leaving the field too, or the plan could be applied without the folder that it shows.
  function use(event: FormEvent) {
    event.preventDefault();
    if (typed !== undefined && typed.trim() !== folder) onChange(old, typed.trim());
  }
  return (
    <li className="dshkeep-carry-place">
      <span className="dshkeep-code dshkeep-quiet">{old}</span>
      <Choice
        label={t("place", { path: old })}
        value={typed === undefined ? folder : ANOTHER}
        options={[
          [KEEP, t("place.keep")],
          ...listed.map((path) => [path, path === suggestion ? t("place.suggested", { path }) : path] as const),
          ...(typed === undefined && folder && !listed.includes(folder) ? [[folder, folder] as const] : []),
          [ANOTHER, t("another")],
        ]}
        onChange={choose}
      />
      {typed !== undefined && (
        <form className="dshkeep-bar" onSubmit={use} onBlur={use}>
          <FolderField label={t("place.folder")} value={typed} onChange={type} />
          <ui.Button type="submit" variant="outline">
            {t("use")}
          </ui.Button>
        </form>
      )}
    </li>
  );
}
