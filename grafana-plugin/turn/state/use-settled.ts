import { useEffect, useState } from 'react';

const PAUSE_MS = 120;

/** The value as it was when it last stopped changing, so that typing or a held key makes one request. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
