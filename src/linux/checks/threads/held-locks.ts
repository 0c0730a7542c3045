/** The locks that a thread holds. A loop that takes and frees the same ones makes no new lists. */
export class HeldLocks {
  /** Where taking one more lock has led, by the caller that took it. */
  private readonly next = new Map<number, HeldLocks>();
  private latest: HeldLocks | undefined;

  /**
   * @param addresses The list is never changed, so it can be kept.
   * @param before The locks without the last one.
   * @param caller The return address of the call that took the last one.
   */
  constructor(
    readonly addresses: readonly number[] = [],
    private readonly before?: HeldLocks,
    private readonly last = 0,
    private readonly caller = 0,
  ) {}

  has(address: number): boolean {
    return address === this.last || (this.before?.has(address) ?? false);
  }

  callerOf(address: number): number | undefined {
    return address === this.last ? this.caller : this.before?.callerOf(address);
  }

  with(address: number, caller: number): HeldLocks {
    if (this.latest?.caller !== caller) this.latest = this.next.get(caller);
    if (this.latest?.last === address) return this.latest;
    this.latest = new HeldLocks([...this.addresses, address], this, address, caller);
    this.next.set(caller, this.latest);
    return this.latest;
  }

  without(address: number): HeldLocks {
    const { before, last } = this;
    if (!before) return this;
    return address === last ? before : before.without(address).with(last, this.caller);
  }
}
