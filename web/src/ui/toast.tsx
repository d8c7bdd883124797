import { createContext, type ReactNode, useContext, useEffect, useState } from "react";
import { Button } from "./button.tsx";

const SHOWN_MS = 6000;

export interface Toast {
  message: string;
  action?: { name: string; run(): void };
}

const ToastContext = createContext<(toast: Toast) => void>(() => {});

/** Returns a function that shows a message for six seconds, and announces it to screen readers. */
export function useToast(): (toast: Toast) => void {
  return useContext(ToastContext);
}

export function ToastProvider({ children }: { children: ReactNode }): ReactNode {
  const [toast, setToast] = useState<Toast>();
  useEffect(() => {
    const timer = toast && setTimeout(() => setToast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  function act(): void {
    setToast(undefined);
    toast?.action?.run();
  }
  return (
    <ToastContext value={setToast}>
      {children}
      <div role="status">
        {toast && (
          <div className="toast">
            {toast.message}
            {toast.action && <Button onClick={act}>{toast.action.name}</Button>}
          </div>
        )}
      </div>
    </ToastContext>
  );
}
