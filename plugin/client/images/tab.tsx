// A session's images: find, select, offload and put back.

import { useCallback, useMemo, useState } from "react";
import type { Image, Images } from "../../shared/documents";
import { call } from "../api";
import { runChange } from "../change";
import { type Context, imageEvents, ui } from "../dsh";
import { count, size } from "../format";
import { useLoaded } from "../loading";
import { Problem, Working } from "../parts";
import { Picker } from "../picker";
import { EVERYTHING, Filters, filtered } from "./filters";
import { OffloadOptions } from "./options";
import { Selectors } from "./selectors";
import { Tile } from "./tile";
import { Viewer } from "./viewer";
import { t } from "./words";

const TILE_WIDTH = 108;

const keyOf = (image: Image) => String(image.number);

export function ImagesTab({ ctx, session }: { ctx: Context; session: string }) {
  const load = useCallback(() => call("images", "list", { session }), [session]);
  const events = useMemo(() => imageEvents(ctx, session), [ctx, session]);
  const { value, error } = useLoaded(load, events);
  return (
    <section className="dshkeep-images" aria-label={t("title")}>
      {error && <Problem remark={error} />}
      {!value && !error && <Working label={t("loading")} />}
      {value?.images.length === 0 && <p className="dshkeep-images-empty">{t("empty")}</p>}
      {value && value.images.length > 0 && <Wall session={session} {...value} />}
    </section>
  );
}

function Wall({ session, images, totals, request_tokens }: Images & { session: string }) {
  const [filter, setFilter] = useState(EVERYTHING);
  const [marked, setMarked] = useState<Image[]>([]);
  const [viewed, setViewed] = useState<number>();
  const shown = useMemo(() => filtered(images, filter), [images, filter]);
  // Deleting a turn renumbers the images, and a mark must not pass to another one.
  const identities = new Set(marked.map(identity));
  const selected = shown.filter((image) => identities.has(identity(image)));
  const chosen = new Set(selected.map(keyOf));
  const choose = (keys: ReadonlySet<string>) => setMarked(shown.filter((image) => keys.has(keyOf(image))));
  const view = (image: Image) => setViewed(image.number);

  async function offload() {
    const request = { verb: "offload" as const, session, images: selected.map((image) => image.number) };
    const options = { alwaysAsk: true, Options: OffloadOptions };
    if (await runChange("images", request, options)) setMarked([]);
  }

  async function putBack(wanted: Image[]) {
    const request = { verb: "image-restore" as const, session, images: wanted.map((image) => image.number) };
    if (await runChange("images", request, { alwaysAsk: true })) setMarked([]);
  }

  const offloaded = selected.filter((image) => image.state === "offloaded");
  return (
    <>
      <Totals totals={totals} />
      <Filters filter={filter} onChange={setFilter} shown={shown.length} />
      <Selectors images={shown} onSelect={setMarked} anySelected={selected.length > 0} />
      {shown.length === 0 && <p className="dshkeep-quiet">{t("noMatch")}</p>}
      <Picker
        label={t("title")}
        tile={TILE_WIDTH}
        rows={shown}
        keyOf={keyOf}
        chosen={chosen}
        onChoose={choose}
        onOpen={view}
      >
        {(image) => <Tile image={image} onOpen={view} />}
      </Picker>
      <Estimate selected={selected} before={request_tokens} />
      <div className="dshkeep-bar">
        <span role="status" className="dshkeep-grow">
          {t("selected", { count: selected.length, size: size(selected.reduce((sum, each) => sum + each.bytes, 0)) })}
        </span>
        {images.some((image) => image.state === "offloaded") && (
          <ui.Button variant="outline" disabled={offloaded.length === 0} onClick={() => putBack(offloaded)}>
            {t("putBack")}
          </ui.Button>
        )}
        <ui.Button variant="primary" disabled={selected.length === 0} onClick={offload}>
          {t("offload")}
        </ui.Button>
      </div>
      <Viewer
        images={shown}
        number={viewed}
        selected={selected}
        onSelect={setMarked}
        onPutBack={(image) => putBack([image])}
        onView={(image) => setViewed(image?.number)}
      />
    </>
  );
}

const identity = (image: Image) => `${image.number} ${image.attachment} ${image.time}`;

/** It keeps its line while empty, so that the wall does not move under the pointer. */
function Estimate({ selected, before }: { selected: Image[]; before: number | null }) {
  const saved = selected.reduce((sum, image) => sum + (image.state === "in-context" ? image.tokens : 0), 0);
  const text = before === null ? t("saving", { count: saved }) : t("afterwards", { before, after: before - saved });
  return (
    <p className="dshkeep-images-estimate dshkeep-quiet" aria-live="polite">
      {saved > 0 && text}
    </p>
  );
}

function Totals({ totals }: Pick<Images, "totals">) {
  const figures = [
    ["total", count(totals.count), size(totals.bytes)],
    ["in-context", count(totals.in_context), size(totals.context_bytes)],
    ["tokens", count(totals.context_tokens), t("estimate")],
  ] as const;
  return (
    <dl className="dshkeep-images-totals">
      {figures.map(([name, figure, aside]) => (
        <div key={name}>
          <dt className="dshkeep-quiet dshkeep-clipped">{t(name)}</dt>
          <dd>
            {figure} <span className="dshkeep-quiet">{aside}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}
