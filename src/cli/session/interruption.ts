export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Turns whatever would end the process at once into a request to stop, so that the board is left in order. */
export class Interruption {
  signal: NodeJS.Signals | undefined;
  private failure: { readonly error: unknown } | undefined;

  constructor(private readonly wake: () => void) {
    for (const signal of SIGNALS) process.on(signal, this.onSignal);
    process.setUncaughtExceptionCaptureCallback((error) => {
      this.failure ??= { error };
      wake();
    });
  }

  /** Hands over, or else throws, what was thrown outside the loop since the last call. */
  passOn(handle?: (error: unknown) => void): void {
    const { failure } = this;
    if (!failure) return;
    this.failure = undefined;
    if (!handle) throw failure.error;
    handle(failure.error);
  }

  release(): void {
    for (const signal of SIGNALS) process.off(signal, this.onSignal);
    process.setUncaughtExceptionCaptureCallback(null);
  }

  private readonly onSignal = (signal: NodeJS.Signals): void => {
    this.signal ??= signal;
    this.wake();
  };
}
