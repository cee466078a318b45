// The rows of the settings. Each saves by itself, at once.

import { type ReactNode, useState } from "react";
import type { Settings } from "../../shared/documents";
import { remarkOf } from "../api";
import { type SettingsForm, ui } from "../dsh";
import { useStore } from "../store";
import { t } from "./words";

type FieldOf<Value> = { [Field in keyof Settings]: Settings[Field] extends Value ? Field : never }[keyof Settings];

export function Group({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="dshkeep-group" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function SwitchRow({ form, field }: { form: SettingsForm; field: FieldOf<boolean> }) {
  const { value, disabled, failure, save } = useField(form, field);
  return (
    <Row field={field} failure={failure}>
      <ui.Switch label={t(field)} checked={value ?? false} disabled={disabled} onChange={save} />
    </Row>
  );
}

export function FolderRow({
  form,
  field,
  placeholder = t("hostsOwn"),
}: {
  form: SettingsForm;
  field: FieldOf<string>;
  placeholder?: string;
}) {
  return (
    <TypedRow form={form} field={field} className="dshkeep-folder" placeholder={placeholder} parse={(text) => text} />
  );
}

export function NumberRow({ form, field }: { form: SettingsForm; field: FieldOf<number> }) {
  return (
    <TypedRow
      form={form}
      field={field}
      className="dshkeep-number"
      parse={(text) => (text ? Number(text.normalize("NFKC")) : Number.NaN)}
    />
  );
}

interface TypedProps<Field extends keyof Settings> {
  form: SettingsForm;
  field: Field;
  className: string;
  placeholder?: string;
  parse(text: string): Settings[Field];
}

function TypedRow<Field extends keyof Settings>({ form, field, parse, ...looks }: TypedProps<Field>) {
  const { value = "", disabled, failure, save } = useField(form, field);
  // Half a path or number must not reach the engine, so typing is saved on Enter or on leaving.
  const [draft, setDraft] = useState<string | null>(null);
  async function commit() {
    if (draft !== null && draft.trim() !== String(value)) await save(parse(draft.trim()));
    setDraft(null);
  }
  return (
    <Row field={field} failure={failure}>
      <ui.Input
        {...looks}
        aria-label={t(field)}
        spellCheck={false}
        disabled={disabled}
        value={draft ?? String(value)}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={commit}
        onKeyDown={(event) => event.key === "Enter" && !event.nativeEvent.isComposing && commit()}
      />
    </Row>
  );
}

function Row({ field, failure, children }: { field: keyof Settings; failure: string | null; children: ReactNode }) {
  return (
    <div className="dshkeep-setting">
      <div>
        {t(field)}
        <div className="dshkeep-setting-note">{t(`${field}.note`)}</div>
        {failure && (
          <div className="dshkeep-problem" role="alert">
            {failure}
          </div>
        )}
      </div>
      {children}
    </div>
  );
}

function useField<Field extends keyof Settings>(form: SettingsForm, field: Field) {
  const { value, writable } = useStore(form);
  const [failure, setFailure] = useState<string | null>(null);
  async function save(next: Settings[Field]) {
    try {
      setFailure(!Number.isNaN(next) && (await form.set(field, next)) ? null : t("refused"));
    } catch (error) {
      setFailure(remarkOf(error).message);
    }
  }
  return { value: value?.[field], disabled: !value || writable === false, failure, save };
}
