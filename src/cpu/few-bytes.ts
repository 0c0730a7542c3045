// For a few elements, a loop is faster than a call of `fill` or `set`.
const FEW = 32;

export function fillFew(
  array: Int8Array | Uint8Array | Int32Array,
  value: number,
  start: number,
  length: number,
): void {
  if (length > FEW) array.fill(value, start, start + length);
  else for (let index = 0; index < length; index++) array[start + index] = value;
}

export function copyFew(
  source: Uint8Array,
  from: number,
  target: Uint8Array,
  to: number,
  length: number,
): void {
  if (length > FEW) target.set(source.subarray(from, from + length), to);
  else for (let index = 0; index < length; index++) target[to + index] = source[from + index];
}
