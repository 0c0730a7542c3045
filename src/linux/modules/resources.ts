import { countOf } from '../../common/words.js';
import type { Report } from './mistakes.js';

/** What a module can hold, and the function that gives it back. */
const KINDS = {
  block: ['block of memory', 'kfree, vfree or kfifo_free'],
  mapping: ['mapping of ioremap', 'iounmap'],
  region: ['memory region', 'release_mem_region'],
  numbers: ['range of device numbers', 'unregister_chrdev_region or unregister_chrdev'],
  cdev: ['cdev', 'cdev_del'],
  class: ['class', 'class_destroy'],
  device: ['device', 'device_destroy'],
  misc: ['misc device', 'misc_deregister'],
  thread: ['kernel thread', 'kthread_stop'],
  timer: ['timer', 'del_timer_sync or hrtimer_cancel'],
  tasklet: ['tasklet', 'tasklet_kill'],
  interrupt: ['handler of an interrupt', 'free_irq'],
  work: ['work item', 'cancel_work_sync or cancel_delayed_work_sync'],
  queue: ['work queue', 'destroy_workqueue'],
  reference: ['reference to the module', 'module_put'],
} as const;

export type ResourceKind = keyof typeof KINDS;

/** All that the modules must give back before they are unloaded, each with the call that took it. */
export class Resources {
  private readonly held = new Map<ResourceKind, Map<number, number>>();

  /** @param caller Gives the address to which the kernel's current function returns. */
  constructor(private readonly caller: () => number) {}

  take(kind: ResourceKind, key: number, caller: number = this.caller()): void {
    const callers = this.held.get(kind) ?? new Map();
    this.held.set(kind, callers.set(key, caller));
  }

  has(kind: ResourceKind, key: number): boolean {
    return this.held.get(kind)?.has(key) ?? false;
  }

  /** Returns whether it was held. */
  give(kind: ResourceKind, key: number): boolean {
    return this.held.get(kind)?.delete(key) ?? false;
  }

  /** @param blocks The heap keeps its own record. This has the caller of each of its blocks. */
  reportLeftovers(report: Report, blocks: Iterable<number>): void {
    const others = Array.from(this.held, ([kind, callers]) => [kind, callers.values()] as const);
    for (const [kind, callers] of [['block', blocks] as const, ...others]) {
      const counts = new Map<number, number>();
      for (const caller of callers) counts.set(caller, (counts.get(caller) ?? 0) + 1);
      const [thing, release] = KINDS[kind];
      for (const [caller, count] of counts) {
        const times = count > 1 ? ` (${countOf(count, 'time')})` : '';
        const message = `A ${thing} from here is left after the module is unloaded${times}.`;
        report({ kind: 'left-after-unloading', message, remedy: `Call ${release} for it.` }, caller);
      }
    }
  }
}
