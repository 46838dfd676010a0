import { Component, useState, type ComponentType, type ReactNode } from 'react';
import { Empty } from './Empty';

interface Props {
  name: string;
  /** Of a dialog, which has no place in the page for the message to take. */
  close?: () => void;
  onError?: () => void;
  children: ReactNode;
}

/** Keeps one panel's failure from taking the page with it. */
export class Guarded extends Component<Props, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override componentDidCatch = () => this.props.onError?.();

  override render() {
    const { error } = this.state;
    const { name, close } = this.props;
    if (!error) return this.props.children;
    return (
      <div role="alert" className={close && 'fixed inset-x-4 top-16 z-50 mx-auto max-w-md rounded-xl border bg-page shadow-2xl'}>
        <Empty title={`The ${name} could not be shown`}>
          <p>{error.message}</p>
          <button className="control" onClick={close ?? (() => this.setState({ error: undefined }))}>
            {close ? 'Close' : 'Try again'}
          </button>
        </Empty>
      </div>
    );
  }
}

/** A deferred dialog, which is in the page only while it is open, and the function that opens it. */
export function useDialog<Given extends object>(
  name: string,
  Dialog: ComponentType<Given & { close(): void; fallback?: ReactNode }>,
  props = {} as Given,
) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  const dialog = isOpen && (
    <Guarded name={name} close={close}>
      <Dialog {...props} close={close} fallback={false} />
    </Guarded>
  );
  return [dialog, () => setOpen(true)] as const;
}
