// The labelled inputs that the editors are made of.
import { Combobox, InlineField, Input, MultiCombobox, type ComboboxOption } from '@grafana/ui';
import { useId, type ReactElement } from 'react';

export const LABEL_WIDTH = 14;

export function optionsOf<Value extends string>(labels: Record<Value, string>): ComboboxOption<Value>[] {
  return Object.entries<string>(labels).map(([value, label]) => ({ value: value as Value, label }));
}

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  placeholder?: string;
  tooltip?: string;
}

/** Reports its text when the user leaves it or presses Enter, so that no query runs on half a word. */
export function TextField({
  label,
  value,
  onChange,
  placeholder,
  tooltip,
  width = 40,
}: FieldProps<string> & { width?: number }): ReactElement {
  return (
    <InlineField label={label} labelWidth={LABEL_WIDTH} tooltip={tooltip}>
      <Input
        key={value}
        id={useId()}
        width={width}
        defaultValue={value}
        placeholder={placeholder}
        onBlur={({ currentTarget }) => currentTarget.value !== value && onChange(currentTarget.value)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      />
    </InlineField>
  );
}

export function ChoiceField<Value extends string>(
  props: FieldProps<Value> & { options: ComboboxOption<Value>[] },
): ReactElement {
  const { label, value, onChange, options } = props;
  return (
    <InlineField label={label} labelWidth={LABEL_WIDTH}>
      <Combobox id={useId()} width={20} options={options} value={value} onChange={(option) => onChange(option.value)} />
    </InlineField>
  );
}

interface ListFieldProps<Value extends string> extends FieldProps<Value[]> {
  options: ComboboxOption<Value>[];
}

export function ListField<Value extends string>({
  label,
  onChange,
  tooltip,
  ...list
}: ListFieldProps<Value>): ReactElement {
  return (
    <InlineField label={label} labelWidth={LABEL_WIDTH} tooltip={tooltip}>
      <MultiCombobox
        {...list}
        id={useId()}
        width="auto"
        minWidth={40}
        maxWidth={100}
        onChange={(chosen) => onChange(chosen.map((option) => option.value))}
      />
    </InlineField>
  );
}
