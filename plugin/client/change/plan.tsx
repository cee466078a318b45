// A plan, laid out for reading: first what needs attention, then every session with its paths.

import { type ComponentType, type ReactNode, useState } from "react";
import type { Item, Plan, Remark } from "../../shared/documents";
import { ui } from "../dsh";
import { size, titleOf } from "../format";
import { PagedList } from "../paged";
import { RemarkText } from "../parts";
import { ReadFromPlan } from "../read/from-plan";
import { isConversation } from "../read/target";
import type { Dispose } from "../store";
import { subjectOf } from "./subject";
import { t } from "./words";

const remarkActions = new Map<string, ComponentType<{ remark: Remark }>>();

/** Lets a component offer the next step beside a remark of the engine's, while it is mounted. */
export function addRemarkAction(code: string, View: ComponentType<{ remark: Remark }>): Dispose {
  remarkActions.set(code, View);
  return () => void remarkActions.delete(code);
}

function RemarkAction({ remark }: { remark: Remark }) {
  const View = remarkActions.get(remark.code);
  return View ? <View remark={remark} /> : null;
}

/** Reading a session starts at `turn`, if the plan is about turns. */
export function PlanView({ plan, turn }: { plan: Plan; turn?: number | undefined }) {
  const empty = plan.items.length === 0;
  return (
    <>
      <Remarks title={t("warnings")} remarks={plan.warnings} urgent />
      <p className="dshkeep-plan-lead">
        {empty
          ? t("nothing")
          : (plan.words?.lead ?? t(`lead.${plan.action}`, { what: subjectOf(plan), size: size(plan.bytes) }))}
      </p>
      {plan.words && plan.action === "purge" && <p className="dshkeep-plan-urgent">{t("final")}</p>}
      {!empty && (plan.verb === "mv" || plan.verb === "turn-rm") && <p>{t(`project.${plan.verb}`)}</p>}
      <Remarks title={t("stops")} remarks={plan.stops} urgent />
      <Remarks title={t("skipped")} remarks={plan.skipped} urgent />
      {!empty && (
        <div className="dshkeep-plan-items">
          <PagedList rows={plan.items} label={t("items")}>
            {(item, index) => <ItemRow key={index} item={item} turn={turn} />}
          </PagedList>
        </div>
      )}
      <Copies copies={plan.copies} />
      <Remarks title={t("spared")} remarks={plan.spared} />
      <Remarks title={t("remarks")} remarks={plan.remarks} />
    </>
  );
}

export function Remarks({ title, remarks, urgent = false }: { title: string; remarks: Remark[]; urgent?: boolean }) {
  if (remarks.length === 0) return null;
  return (
    <Section title={title} urgent={urgent}>
      <PagedList rows={remarks} label={title}>
        {(remark, index) => (
          <li key={index}>
            <RemarkText remark={remark} />
            <RemarkAction remark={remark} />
          </li>
        )}
      </PagedList>
    </Section>
  );
}

export function Copies({ copies }: { copies: Plan["copies"] }) {
  if (copies.length === 0) return null;
  return (
    <Section title={t("copies")} urgent={false}>
      <PagedList rows={copies} label={t("copies")}>
        {(copy, index) => (
          <li key={index} className="dshkeep-plan-line">
            <span className="dshkeep-clipped">{titleOf(copy)}</span>
            <ui.Tag>{t(`relation.${copy.relation}`)}</ui.Tag>
            {copy.trashed && <ui.Tag>{t("inTrash")}</ui.Tag>}
          </li>
        )}
      </PagedList>
    </Section>
  );
}

export function Section({ title, urgent, children }: { title: string; urgent: boolean; children: ReactNode }) {
  return (
    <section className="dshkeep-plan-section">
      <h3 className={urgent ? "dshkeep-plan-urgent" : undefined}>
        {urgent && <ui.IconWarningOutlineRegular size={14} />}
        {title}
      </h3>
      {children}
    </section>
  );
}

function ItemRow({ item, turn }: { item: Item; turn: number | undefined }) {
  const [open, setOpen] = useState(false);
  const Chevron = open ? ui.IconChevronDownOutlineRegular : ui.IconChevronRightOutlineRegular;
  return (
    <li className="dshkeep-plan-item">
      <button type="button" className="dshkeep-plan-line" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Chevron size={12} />
        <span className="dshkeep-clipped">{titleOf(item)}</span>
        {item.kind !== "session" && <ui.Tag>{t(`kind.${item.kind}`)}</ui.Tag>}
        {item.what && <ui.Tag tone="info">{item.what}</ui.Tag>}
        {item.pinned && <ui.Tag>{t("pinned")}</ui.Tag>}
        {item.archived && <ui.Tag>{t("archived")}</ui.Tag>}
        {item.schedules > 0 && <ui.Tag>{t("schedules", { count: item.schedules })}</ui.Tag>}
        <span className="dshkeep-quiet dshkeep-plan-size">
          {item.files > 0 && `${t("files", { count: item.files })} · `}
          {item.files + item.bytes > 0 && size(item.bytes)}
        </span>
      </button>
      {isConversation(item) && (
        <ReadFromPlan
          title={titleOf(item)}
          target={{ session: item.id, item: item.item, place: { turn: turn ?? null } }}
        />
      )}
      {open && (
        <div className="dshkeep-plan-paths dshkeep-quiet">
          <PagedList rows={item.paths} label={titleOf(item)}>
            {({ path, bytes }) => (
              <li key={path}>
                <span className="dshkeep-code">{path}</span>
                <span className="dshkeep-plan-size">{size(bytes)}</span>
              </li>
            )}
          </PagedList>
        </div>
      )}
    </li>
  );
}
