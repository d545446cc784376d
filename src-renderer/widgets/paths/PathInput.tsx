import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { IconButton } from '../../ui/Button';

interface PathInputProps {
  label: string;
  kind: 'file' | 'folder';
  value: string;
  placeholder?: string;
  onChange: (path: string) => void;
}

export function PathInput({ label, kind, value, placeholder, onChange }: PathInputProps): ReactNode {
  const choose = async (): Promise<void> => {
    const path = await engine.choosePath({ kind, title: label });
    if (path) onChange(path);
  };
  return (
    <div className="row">
      <input
        className="input mono grow"
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      <IconButton icon={FolderOpen} label={`Browse for ${label}`} onClick={() => attempt(choose())} />
    </div>
  );
}
