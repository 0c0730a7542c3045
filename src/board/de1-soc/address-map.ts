/** The physical addresses of what this package maps. All but the bridge are one page long. */
export const Address = {
  bridge: 0xff200000,
  fpgaManager: 0xff706000,
  i2c0: 0xffc04000,
  resetManager: 0xffd05000,
  systemManager: 0xffd08000,
} as const;

export const BRIDGE_SPAN = 2 * 2 ** 20;
