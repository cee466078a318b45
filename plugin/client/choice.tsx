// A drop-down, which DSH's component library lacks.

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: (readonly [Value, string])[];
  onChange(value: NoInfer<Value>): void;
}

export function Choice<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <select
      className="dshkeep-choice"
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value as Value)}
    >
      {options.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}
