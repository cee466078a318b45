// The bar that narrows and orders the list of sessions.

import type { SessionRow } from "../../shared/documents";
import { Choice } from "../choice";
import { ui } from "../dsh";
import { SearchField } from "../manager/tab";
import { t } from "./words";

type Test = (session: SessionRow) => boolean;

const DAY_MS = 86_400_000;
const MIB = 1024 ** 2;

const any: Test = () => true;
const daysIdle = (session: SessionRow) => (Date.now() - Date.parse(session.last_active)) / DAY_MS;
const within =
  (days: number): Test =>
  (session) =>
    session.dated && daysIdle(session) <= days;
const beyond =
  (days: number): Test =>
  (session) =>
    session.dated && daysIdle(session) > days;
const over =
  (bytes: number): Test =>
  (session) =>
    session.bytes > bytes;
const ofKind =
  (kind: SessionRow["kind"]): Test =>
  (session) =>
    session.kind === kind;

/** A drop-down for each, with its options. An option's key is also that of its words. */
const TESTS = {
  kind: {
    "kinds.all": any,
    "kinds.session": ofKind("session"),
    "kinds.fork": ofKind("fork"),
    "kinds.subagent": ofKind("subagent"),
    "kinds.teammate": ofKind("teammate"),
  },
  state: {
    "states.all": any,
    pinned: (session) => session.pinned,
    archived: (session) => session.archived,
    "states.unarchived": (session) => !session.archived,
    empty: (session) => session.empty,
    running: (session) => session.busy,
    open: (session) => session.live,
    "states.leftover": (session) => session.leftover !== null,
  },
  age: {
    "ages.all": any,
    "ages.day": within(1),
    "ages.week": within(7),
    "ages.month": within(30),
    "ages.overWeek": beyond(7),
    "ages.overMonth": beyond(30),
    "ages.overQuarter": beyond(90),
    "ages.overYear": beyond(365),
  },
  size: {
    "sizes.all": any,
    "sizes.100k": over(100 * 1024),
    "sizes.1m": over(MIB),
    "sizes.10m": over(10 * MIB),
    "sizes.100m": over(100 * MIB),
  },
} satisfies Record<string, Record<string, Test>>;

type Name = keyof typeof TESTS;
type Option = { [Each in Name]: keyof (typeof TESTS)[Each] }[Name];

const NAMES = Object.keys(TESTS) as Name[];

export type Order = "newest" | "oldest" | "largest";
export type Filter = Record<Name, Option> & { text: string; workspace: string };

export const NO_FILTER: Filter = {
  text: "",
  workspace: "",
  kind: "kinds.all",
  state: "states.all",
  age: "ages.all",
  size: "sizes.all",
};

/** All but the text, which the list matches against words that it has prepared. */
export function testOf(filter: Filter): Test {
  const tests = NAMES.flatMap((name) => (TESTS[name] as Record<string, Test>)[filter[name]] ?? []);
  const { workspace } = filter;
  return (session) => (!workspace || session.workspace === workspace) && tests.every((test) => test(session));
}

interface Props {
  filter: Filter;
  onFilter(filter: Filter): void;
  order: Order;
  onOrder(order: Order): void;
  workspaces: string[];
}

export function Filters({ filter, onFilter, order, onOrder, workspaces }: Props) {
  const isNarrowed = (Object.keys(filter) as (keyof Filter)[]).some((name) => filter[name] !== NO_FILTER[name]);
  return (
    <div className="dshkeep-bar dshkeep-filters">
      <SearchField label={t("search")} value={filter.text} onChange={(text) => onFilter({ ...filter, text })} first />
      <Choice
        label={t("workspace")}
        value={filter.workspace}
        onChange={(workspace) => onFilter({ ...filter, workspace })}
        options={[["", t("anyWorkspace")], ...workspaces.map((path) => [path, path] as const)]}
      />
      {NAMES.map((name) => (
        <Choice
          key={name}
          label={t(name)}
          value={filter[name]}
          onChange={(option) => onFilter({ ...filter, [name]: option })}
          options={(Object.keys(TESTS[name]) as Option[]).map((each) => [each, t(each)])}
        />
      ))}
      <Choice
        label={t("order")}
        value={order}
        onChange={onOrder}
        options={(["newest", "oldest", "largest"] as const).map((each) => [each, t(each)])}
      />
      {/* Not `disabled`, which would take the focus from it when it is pressed. */}
      <ui.Button
        size="sm"
        aria-label={t("clearFilters")}
        aria-disabled={!isNarrowed}
        onClick={() => onFilter(NO_FILTER)}
      >
        {t("clear")}
      </ui.Button>
    </div>
  );
}
