// Importing: sending a file to the host, and then the change itself, which a backup shares.

import { type ChangeEvent, useEffect, useRef, useState } from "react";
import type { Progress } from "../../shared/api";
import type { Remark } from "../../shared/documents";
import { remarkOf } from "../api";
import { runChange } from "../change";
import { ui } from "../dsh";
import { size } from "../format";
import { Modal, Problem, Working } from "../parts";
import { importOptions } from "./options";
import { beginTransfer, type Held, upload } from "./transfer";
import { t } from "./words";

/** With no ids, all that `source` holds. Refusals call it by `name`. */
export function importFrom(source: string, ids: string[], name = source) {
  return runChange(
    "sessions",
    { verb: "import", source, ids },
    { alwaysAsk: true, Options: importOptions(), reword: (message) => message.split(source).join(name) },
  );
}

interface Sending {
  name: string;
  progress?: Progress;
  error?: Remark;
}

export function ImportButton() {
  const input = useRef<HTMLInputElement>(null);
  const stop = useRef<AbortController | undefined>(undefined);
  const [sending, setSending] = useState<Sending>();
  useEffect(() => () => stop.current?.abort(), []);

  async function send({ target }: ChangeEvent<HTMLInputElement>) {
    const file = target.files?.[0];
    target.value = ""; // So that the same file can be chosen again.
    if (!file) return;
    stop.current = new AbortController();
    const { signal } = stop.current;
    const { name } = file;
    let held: Held | undefined;
    try {
      setSending({ name });
      held = await beginTransfer(file.size);
      await upload(held, file, signal, (progress) => setSending({ name, progress }));
      setSending(undefined);
      await importFrom(held.path, [], name);
    } catch (error) {
      if (!signal.aborted) setSending({ name, error: remarkOf(error) });
    } finally {
      held?.end();
    }
  }
  function cancel() {
    stop.current?.abort();
    setSending(undefined);
  }
  return (
    <>
      <ui.Button size="sm" variant="outline" onClick={() => input.current?.click()}>
        {t("import")}
      </ui.Button>
      <input ref={input} type="file" accept=".zip,application/zip" hidden onChange={send} />
      {sending && <SendingDialog sending={sending} onClose={cancel} />}
    </>
  );
}

function SendingDialog({ sending: { name, progress, error }, onClose }: { sending: Sending; onClose(): void }) {
  return (
    <Modal
      title={t("import.title")}
      onClose={onClose}
      footer={
        <ui.Button variant="outline" data-modal-autofocus onClick={onClose}>
          {t("cancel")}
        </ui.Button>
      }
    >
      {error ? (
        <Problem remark={error} />
      ) : (
        <Working label={t("uploading", { name })} progress={progress} unit={size} />
      )}
    </Modal>
  );
}
