import type { Validation } from '@shared/api/schemas';
import { messageOf } from '@shared/format';
import { useEffect, useRef, useState } from 'react';
import { engine } from './engine';

const NO_PROBLEMS: Validation = { problems: [] };

/**
 * The verdict on the value, or for a moment on the one before it, so that problems do not blink while the
 * user types. One check runs at a time, and texts that were replaced in the meantime are skipped.
 */
export function useValidation(schema: string | undefined, value: string | undefined): Validation {
  const [verdict, setVerdict] = useState<{ schema: string; validation: Validation }>();
  const queue = useRef(Promise.resolve());

  useEffect(() => {
    if (schema === undefined || value === undefined) return undefined;
    let wanted = true;
    queue.current = queue.current.then(async () => {
      if (!wanted) return;
      const validation = await engine
        .validate({ schema, value: value.trim() || '{}' })
        .catch((error: unknown) => ({ problems: [], unchecked: messageOf(error) }));
      setVerdict({ schema, validation });
    });
    return () => {
      wanted = false;
    };
  }, [schema, value]);

  return verdict && verdict.schema === schema && value !== undefined ? verdict.validation : NO_PROBLEMS;
}
