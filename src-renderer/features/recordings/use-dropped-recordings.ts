import { useEffect } from 'react';
import { bridge, engine } from '../../core/engine';
import { attempt } from '../../core/problems';

function allowFiles(event: DragEvent): void {
  if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
}

function openFiles(event: DragEvent): void {
  for (const file of event.dataTransfer?.files ?? []) {
    event.preventDefault();
    attempt(engine.openRecording({ path: bridge.pathOf(file) }));
  }
}

/** Opens a recording that is dropped anywhere on the window. */
export function useDroppedRecordings(): void {
  useEffect(() => {
    const listening = new AbortController();
    window.addEventListener('dragover', allowFiles, { signal: listening.signal });
    window.addEventListener('drop', openFiles, { signal: listening.signal });
    return () => listening.abort();
  }, []);
}
