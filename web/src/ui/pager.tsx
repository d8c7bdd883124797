import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";

interface PagerProps {
  /** What is paged, in the plural. */
  name: string;
  offset: number;
  size: number;
  shown: number;
  total?: number;
  /** Whether there is a next page, for a list whose total is not known. */
  hasMore?: boolean;
  onOffset(offset: number): void;
}

export function Pager({ name, offset, size, shown, total, hasMore, onOffset }: PagerProps): ReactNode {
  const isFirst = offset === 0;
  const isLast = total === undefined ? !hasMore : offset + size >= total;
  if (isFirst && isLast) return null;
  const figure = (amount: number): string => amount.toLocaleString("en-US");
  return (
    <nav className="row pager" aria-label={`Pages of ${name}`}>
      <span className="grow muted number">
        {shown > 0 && `${figure(offset + 1)}–${figure(offset + shown)}`}
        {total !== undefined && ` of ${figure(total)}`}
      </span>
      <Button icon={ChevronsLeft} aria-label="First page" disabled={isFirst} onClick={() => onOffset(0)} />
      <Button
        icon={ChevronLeft}
        aria-label="Previous page"
        disabled={isFirst}
        onClick={() => onOffset(Math.max(0, offset - size))}
      />
      <Button icon={ChevronRight} aria-label="Next page" disabled={isLast} onClick={() => onOffset(offset + size)} />
      {total !== undefined && (
        <Button
          icon={ChevronsRight}
          aria-label="Last page"
          disabled={isLast}
          onClick={() => onOffset(Math.floor((total - 1) / size) * size)}
        />
      )}
    </nav>
  );
}
