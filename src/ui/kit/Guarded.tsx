import { Component, type ReactNode } from 'react';
import { Empty } from './Empty';

interface Props {
  name: string;
  children: ReactNode;
}

/** Keeps one panel's failure from taking the page with it. */
export class Guarded extends Component<Props, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <div role="alert">
        <Empty title={`The ${this.props.name} could not be shown`}>
          <p>{error.message}</p>
          <button className="control" onClick={() => this.setState({ error: undefined })}>
            Try again
          </button>
        </Empty>
      </div>
    );
  }
}
