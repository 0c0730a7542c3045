import type { Hooks } from './hooks.js';
import { decodeShared, itStateAfter, startsThumb32 } from './isa/decode.js';
import { PAGE_BITS, PAGE_SIZE } from './layout.js';
import type { Instruction } from './meaning/instruction.js';
import { forEachPiece, type Memory } from './memory.js';
import { MicroProgram } from './micro/program.js';
import { Ending, Template, Templates } from './micro/templates.js';
import { Probe, type Probes } from './probes.js';
import { type Fault, fault } from './stop.js';

/** A block ends after this many instructions, or at the end of the IT block that is then open. */
const BLOCK_LENGTH = 64;
/** When more instructions than this have been decoded, all are forgotten. Node.js needs half as many. */
const MAX_INSTRUCTIONS = 2_000_000;

/** An instruction at an address. */
export interface Site {
  readonly instruction: Instruction;
  /** The address, plus 1 in Thumb state, as a signed number. */
  readonly location: number;
  readonly itState: number;
  /** The bits of `Probe`. */
  readonly probe: number;
  /** The cycles of the instructions before it in its block. */
  readonly cyclesBefore: number;
  /** How often it has reached a device, external memory or a watched page, or crossed a page boundary. */
  unusualAccesses: number;
  /** False once it has been seen to have no hook, until one is set in its block. */
  mayHaveHook: boolean;
}

/** A block as the interpreter and the translator need it. Most blocks of a large program never get one. */
export interface Listing {
  readonly sites: readonly Site[];
  /** The location and IT state that follow the last instruction, and the cycles of them all. */
  readonly end: Pick<Site, 'location' | 'itState' | 'cyclesBefore'>;
}

/** Instructions that run one after another. Only the last can branch or trap. */
export class Block {
  /** How much it has run since it was decoded or last translated. See `Translator`. */
  heat = 0;
  /** The number of the trace that starts with it, or 0. */
  target = 0;
  /** How often translated code has handed one of its instructions to the interpreter. */
  exits = 0;
  /** Micro-operations cannot call one. */
  hasHook = false;
  isForgotten = false;
  /** @internal */
  listing: Listing | undefined = undefined;

  /**
   * @param length In instructions. Their encodings are numbered from `first`.
   * @param header The address of its micro-operations.
   * @param isChainable Whether it can run in WebAssembly, which keeps no IT state from one block to the next.
   */
  constructor(
    readonly location: number,
    readonly itState: number,
    readonly bytes: number,
    readonly first: number,
    readonly length: number,
    readonly header: number,
    readonly isChainable: boolean,
  ) {}

  get address(): number {
    return (this.location & ~1) >>> 0;
  }
}

/** Decodes blocks when they are first reached, and keeps them until their memory changes. */
export class BlockCache {
  readonly micro: MicroProgram;
  /** Called for each block that is dropped. */
  onForget: (block: Block) => void = () => {};
  private readonly blocks = new Map<number, Block>();
  private readonly blocksByPage = new Map<number, Block[]>();
  /** By rising `header`, with the forgotten ones. */
  private decoded: Block[] = [];
  /** A listing is made from these, as the memory may have changed without a flush. */
  private readonly encodings = new Int32Array(MAX_INSTRUCTIONS + 2 * BLOCK_LENGTH);
  /** For each of those. Only probes that are not 0 are written, so this takes no memory in a run with none. */
  private probeBits = new Int32Array(this.encodings.length);
  private encodingCount = 0;
  private readonly templates = new Templates();

  constructor(
    private readonly memory: Memory,
    private readonly probes: Probes,
    private readonly hooks: Hooks,
  ) {
    this.micro = new MicroProgram(memory.wasm.buffer);
  }

  /** The block that starts at a location, or the fault of fetching its first instruction. */
  at(location: number, itState: number): Block | Fault {
    return this.blocks.get(keyOf(location, itState)) ?? this.decode(location, itState);
  }

  /** The block at a location, if it has been decoded and can run in WebAssembly. */
  chainableAt(location: number): Block | undefined {
    const block = this.blocks.get(location);
    return block?.isChainable ? block : undefined;
  }

  /** The block that has a cell of micro-operations. */
  holding(cell: number): Block {
    const { decoded } = this;
    let low = 0;
    for (let high = decoded.length; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (decoded[middle].header <= cell) low = middle;
      else high = middle;
    }
    return decoded[low];
  }

  listingOf(block: Block): Listing {
    block.listing ??= this.list(block);
    return block.listing;
  }

  /** A quick test. With assembly the stack is often executable, and then every system call's result is a change of code. */
  mayHaveAny(address: number, length: number): boolean {
    return (address & (PAGE_SIZE - 1)) + length > PAGE_SIZE || this.blocksByPage.has(address >>> PAGE_BITS);
  }

  /** The blocks that have a byte in a range. */
  within(address: number, length: number): Block[] {
    const found = new Set<Block>();
    forEachPiece(address, length, (page) => {
      for (const block of this.blocksByPage.get(page) ?? []) {
        if (block.address < address + length && address < block.address + block.bytes) found.add(block);
      }
    });
    return [...found];
  }

  forget(blocks: Iterable<Block>): void {
    const pages = new Set<number>();
    for (const block of blocks) {
      block.isForgotten = true;
      this.blocks.delete(keyOf(block.location, block.itState));
      forEachPiece(block.address, block.bytes, (page) => pages.add(page));
      this.onForget(block);
    }
    for (const page of pages) {
      const rest = this.blocksByPage.get(page)?.filter((block) => !block.isForgotten);
      if (rest?.length) this.blocksByPage.set(page, rest);
      else this.blocksByPage.delete(page);
    }
  }

  private decode(start: number, startItState: number): Block | Fault {
    const { micro, templates, hooks, probes, memory } = this;
    if (this.encodingCount > MAX_INSTRUCTIONS || micro.isFull) this.forgetAll();
    const first = this.encodingCount;
    let location = start;
    let itState = startItState;
    let header = 0;
    let length = 0;
    let cycles = 0;
    let ending: number = Ending.none;
    let hasHook = false;
    const isInspected = probes.inspects(start);
    // From the address of an instruction to its place in the WebAssembly memory, up to `pageEnd`.
    let distance = 0;
    let bytesInPage = 0;
    while (ending === Ending.none && (length < BLOCK_LENGTH || itState !== 0)) {
      const address = location & ~1;
      const encoding =
        bytesInPage < 4
          ? this.fetchAt(location)
          : encodingAt(memory.view, (address + distance) | 0, location);
      if (typeof encoding !== 'number') {
        // An instruction that cannot be fetched faults only if the program gets there.
        if (length === 0) return encoding;
        break;
      }
      if (bytesInPage < 4) {
        distance = (memory.resolve(address, 'execute') as number) - (address & -PAGE_SIZE);
        bytesInPage = PAGE_SIZE - (address & (PAGE_SIZE - 1));
      }
      header ||= micro.beginBlock();
      const decoded = isInspected ? decodeShared(encoding, location, itState) : undefined;
      const probe = decoded ? probes.of(location, decoded) : 0;
      if (probe !== 0) this.probeBits[first + length] = probe;
      const template = templates.find(encoding, location, itState, probe, decoded);
      const { numbers } = templates;
      micro.addInstruction(numbers, template, location, length);
      this.encodings[first + length++] = encoding;
      hasHook ||= hooks.numberAt(location) !== undefined;
      location = (location + numbers[template + Template.size]) | 0;
      bytesInPage -= numbers[template + Template.size];
      cycles += numbers[template + Template.cycles];
      itState = numbers[template + Template.nextItState];
      ending = numbers[template + Template.ending];
    }
    if (ending === Ending.none) micro.addBranchTo(location);
    micro.endBlock(header, cycles, length);
    this.encodingCount += length;
    const isChainable = startItState === 0 && (ending === Ending.trap ? length > 1 : itState === 0);
    const block = new Block(start, startItState, (location - start) | 0, first, length, header, isChainable);
    block.hasHook = hasHook;
    this.add(block);
    return block;
  }

  private add(block: Block): void {
    this.blocks.set(keyOf(block.location, block.itState), block);
    this.decoded.push(block);
    const first = block.location >>> PAGE_BITS;
    const last = ((block.location & ~1) + block.bytes - 1) >>> PAGE_BITS;
    this.addToPage(block, first);
    if (last !== first) this.addToPage(block, last);
  }

  private addToPage(block: Block, page: number): void {
    const others = this.blocksByPage.get(page);
    if (others) others.push(block);
    else this.blocksByPage.set(page, [block]);
  }

  private list(block: Block): Listing {
    const sites: Site[] = [];
    let { location, itState } = block;
    let cyclesBefore = 0;
    for (let index = 0; index < block.length; index++) {
      const instruction = decodeShared(this.encodings[block.first + index], location, itState);
      const probe = this.probeBits[block.first + index];
      sites.push({
        instruction,
        location,
        itState,
        probe,
        cyclesBefore,
        unusualAccesses: 0,
        mayHaveHook: true,
      });
      location = (location + instruction.size) | 0;
      itState = itStateAfter(instruction, itState);
      if (!(probe & Probe.free)) cyclesBefore += instruction.cycles;
    }
    return { sites, end: { location, itState, cyclesBefore } };
  }

  /** The encoding at a location, with all the checks. */
  private fetchAt(location: number): number | Fault {
    const address = location & ~1;
    const first = this.fetchHalfword(address);
    if (typeof first !== 'number') return first;
    if ((location & 3) === 2) return fault('alignment', 'execute', address);
    if (location & 1 && !startsThumb32(first)) return first;
    const second = this.fetchHalfword((address + 2) | 0);
    if (typeof second !== 'number') return second;
    return location & 1 ? (first << 16) | second : (second << 16) | first;
  }

  private fetchHalfword(address: number): number | Fault {
    const frame = this.memory.resolve(address, 'execute');
    if (typeof frame !== 'number')
      return fault(typeof frame === 'string' ? frame : 'protection', 'execute', address);
    return this.memory.view.getUint16(frame + (address & (PAGE_SIZE - 1)), true);
  }

  private forgetAll(): void {
    this.forget(this.blocks.values());
    this.decoded = [];
    this.templates.clear();
    this.micro.clear();
    this.probeBits = new Int32Array(this.encodings.length);
    this.encodingCount = 0;
  }
}

/** A 32-bit Thumb encoding has its first halfword on top. */
function encodingAt(view: DataView, at: number, location: number): number {
  const word = view.getInt32(at, true);
  if (!(location & 1)) return word;
  return startsThumb32(word & 0xffff) ? (word << 16) | (word >>> 16) : word & 0xffff;
}

/** One number for a signed word and an IT state. */
function keyOf(word: number, itState: number): number {
  return itState === 0 ? word : word + itState * 2 ** 32;
}
