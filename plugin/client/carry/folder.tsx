// A field for a folder on the computer that runs DSH. The browser's own picker would show another's, and give no path.

import { ui } from "../dsh";

export function FolderField(props: { label: string; value: string; onChange(value: string): void }) {
  const { label, value, onChange } = props;
  return (
    <div className="dshkeep-grow">
      <ui.Input
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}
