import type { ReactNode } from 'react';
import { CatalogLayout } from '../../widgets/catalog/CatalogLayout';
import { CatalogList } from '../../widgets/catalog/CatalogList';
import { useCalls } from '../../widgets/catalog/use-calls';
import { useCatalog } from '../../widgets/catalog/use-catalog';
import { useHostMarks } from './host-marks';
import { useToolMarks } from './tool-findings';
import { ToolForm } from './ToolForm';
import { ToolResult } from './ToolResult';

export function ToolsPane(): ReactNode {
  const catalog = useCatalog('tools');
  const tool = catalog.selected;
  const calls = useCalls('tools/call', tool?.item.key);
  const findingMarks = useToolMarks(catalog.entries);
  const hostMarks = useHostMarks();
  return (
    <CatalogLayout
      list={<CatalogList catalog={catalog} moreMarks={(id) => [...findingMarks(id), ...hostMarks(id)]} />}
      form={tool && <ToolForm key={tool.id} tool={tool} calls={calls} />}
      result={tool && <ToolResult key={tool.id} tool={tool} call={calls.shown} />}
    />
  );
}
