import { useAct } from "../../../api/hooks.ts";
import { useToast } from "../../../ui/toast.tsx";

/** Undoes a problem's latest merge or split, and shows the result even if the calling component is gone by then. */
export function useUndoRegrouping(): (cluster_id: string) => Promise<void> {
  const { mutateAsync } = useAct("cluster undo");
  const toast = useToast();
  return (cluster_id) =>
    mutateAsync({ cluster_id }).then(
      ({ undone }) => toast({ message: `Undid the ${undone}.` }),
      ({ message }: Error) => toast({ message }),
    );
}

/** Announces a merge or split, with a button to undo it. */
export function useUndoToast(): (message: string, cluster_id: string) => void {
  const undo = useUndoRegrouping();
  const toast = useToast();
  return (message, cluster_id) => toast({ message, action: { name: "Undo", run: () => void undo(cluster_id) } });
}
