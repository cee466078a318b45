// The part of DSH's component library that we use. The page supplies it; import it through `dsh.ts`.
declare module "@deepseek-ai/dsh-client-ui-primitives" {
  import type { ComponentPropsWithRef, FC, ReactElement, ReactNode } from "react";

  type Icon = FC<{ size?: number; className?: string }>;
  export const IconArchiveOutlineRegular: Icon;
  export const IconChevronDownOutlineRegular: Icon;
  export const IconChevronLeftOutlineRegular: Icon;
  export const IconChevronRightOutlineRegular: Icon;
  export const IconCloseOutlineRegular: Icon;
  export const IconDatabaseOutlineRegular: Icon;
  export const IconDownloadOutlineRegular: Icon;
  export const IconFullscreenOutlineRegular: Icon;
  export const IconPinOutlineRegular: Icon;
  export const IconRefreshOutlineRegular: Icon;
  export const IconSearchOutlineRegular: Icon;
  export const IconTrashOutlineRegular: Icon;
  export const IconWarningOutlineRegular: Icon;

  export const Button: FC<
    ComponentPropsWithRef<"button"> & {
      variant?: "primary" | "ghost" | "outline";
      size?: "md" | "sm";
      icon?: ReactNode;
    }
  >;
  export const Input: FC<ComponentPropsWithRef<"input"> & { icon?: ReactNode }>;

  interface Toggle {
    checked: boolean;
    onChange(checked: boolean): void;
    label: string;
    disabled?: boolean;
    className?: string;
  }
  export const Checkbox: FC<Toggle>;
  export const Switch: FC<Toggle>;

  /** It parses the text again whenever `labels` is a new object. */
  export const MarkdownText: FC<{ text: string; labels: object; variant?: "body" | "compact" }>;
  /** Resolves to whether it worked. It also works in a page served over plain HTTP. */
  export function writeClipboard(text: string): Promise<boolean>;

  export const MenuItemButton: FC<{
    icon?: ReactNode;
    danger?: boolean;
    separatorBefore?: boolean;
    onSelect(): void;
    children: ReactNode;
  }>;
  /** Focus starts on the element marked `data-modal-autofocus`. */
  export const Modal: FC<{
    open: boolean;
    title: string;
    closeLabel: string;
    onClose(): void;
    description?: string;
    footer?: ReactNode;
    className?: string;
    contentClassName?: string;
    headless?: boolean;
    children?: ReactNode;
  }>;
  export const Pill: FC<{ active?: boolean; onClick?(): void; className?: string; children: ReactNode }>;
  /** A tab has the id `<id>-<value>` and controls `<id>-<value>-panel`. */
  export function SegmentedControl<Value extends string>(props: {
    id: string;
    label: string;
    value: Value;
    options: readonly { value: Value; label: string }[];
    onChange(value: NoInfer<Value>): void;
    className?: string;
  }): ReactElement;
  /** `ongoing` is a spinner. */
  export const StateDot: FC<{ state: "ongoing" | "idle" | "done" | "warning" | "error"; size?: number }>;
  export const Tag: FC<{
    tone?: "outline" | "neutral" | "quiet" | "info" | "success" | "warning" | "danger";
    className?: string;
    children: ReactNode;
  }>;
  export const Toast: FC<{
    text: string;
    tone?: "success" | undefined;
    icon?: ReactNode;
    holdMs?: number;
    actions?: { label: string; onClick(): void }[];
    onDone(): void;
  }>;
  export const Tooltip: FC<{
    label: string;
    side?: "right" | "top" | "bottom";
    disabled?: boolean;
    portal?: boolean;
    children: ReactElement;
  }>;
}
