import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";

interface Props {
  /** The page's path. Going to another page clears the error. */
  place: string;
  children: ReactNode;
}

interface State {
  place: string;
  fault?: string;
}

/** Keeps a fault in one page from blanking the whole dashboard. */
export class ErrorBoundary extends Component<Props, State> {
  override state: State = { place: this.props.place };

  static getDerivedStateFromError(error: unknown): Partial<State> {
    return { fault: String(error) };
  }

  static getDerivedStateFromProps({ place }: Props, state: State): State | null {
    return place === state.place ? null : { place, fault: undefined };
  }

  override render(): ReactNode {
    if (this.state.fault === undefined) return this.props.children;
    return (
      <Page title="Something broke">
        <Empty icon={TriangleAlert} title="This page could not be shown.">
          <div className="stack" role="alert">
            <p>Your records are safe. If reloading does not help, report this as a bug.</p>
            <pre>{this.state.fault}</pre>
            <Button onClick={() => location.reload()}>Reload</Button>
          </div>
        </Empty>
      </Page>
    );
  }
}
