import { CircleAlert, type LucideIcon } from "lucide-react";
import { type ReactNode, useContext } from "react";
import type { ApiError } from "../api/client.ts";
import type { Reading } from "../api/hooks.ts";
import { Button } from "./button.tsx";
import { FormError } from "./form.tsx";
import { WithCode } from "./text.tsx";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

/** Says why there is nothing, and what would change that. */
export function Empty({ icon: Icon, title, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon aria-hidden size={28} strokeWidth={1.5} />
      <strong>{title}</strong>
      {children && <div className="muted">{children}</div>}
    </div>
  );
}

export function Failure({ error, retry }: { error: ApiError | null; retry?: () => void }): ReactNode {
  const { placed } = useContext(FormError);
  if (!error || error === placed) return null;
  return (
    <div className="notice bad" role="alert">
      <CircleAlert aria-hidden size={16} />
      <div className="grow">
        <strong>
          <WithCode text={error.message} />
        </strong>
        <p>
          <WithCode text={error.hint} />
        </p>
      </div>
      {retry && <Button onClick={retry}>Try again</Button>}
    </div>
  );
}

interface LoadedProps<Result> {
  reading: Reading<Result>;
  children(result: Result): ReactNode;
}

/** Renders a query's result. The last one stays through a failed refresh, so that nothing typed in it is lost. */
export function Loaded<Result>({ reading, children }: LoadedProps<Result>): ReactNode {
  return (
    <>
      <Failure error={reading.error} retry={() => void reading.refetch()} />
      {reading.data !== undefined && children(reading.data)}
      {reading.isPending && <div className="skeleton" role="status" aria-label="Loading" />}
    </>
  );
}
