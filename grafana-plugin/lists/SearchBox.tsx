import { Icon, Input } from '@grafana/ui';
import { useEffect, useState, type ReactElement } from 'react';
import { narrow } from './list-query';

const PAUSE_MS = 300;

/** Puts what is typed into the URL's `q` once the typing pauses. */
export function SearchBox({ value }: { value: string }): ReactElement {
  const [draft, setDraft] = useState<string | null>(null);

  useEffect(() => {
    if (draft === null) return;
    if (draft === value) return setDraft(null);
    // Refining a search adds no step for Back.
    const timer = setTimeout(() => narrow({ q: draft }, { replace: Boolean(value && draft) }), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft, value]);

  return (
    <Input
      type="search"
      aria-label="Search turns"
      placeholder="Search prompts, replies and tool text, or paste an id"
      prefix={<Icon name="search" />}
      value={draft ?? value}
      onChange={(event) => setDraft(event.currentTarget.value)}
    />
  );
}
