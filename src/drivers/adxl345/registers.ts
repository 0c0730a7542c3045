export const ADXL345_ADDRESS = 0x53;
export const DEVICE_ID = 0xe5;

/** At full resolution, whatever the range. */
export const COUNTS_PER_G = 256;
export const COUNTS_PER_OFFSET_STEP = 4;

export const Reg = {
  devid: 0x00,
  threshTap: 0x1d,
  ofsX: 0x1e,
  ofsY: 0x1f,
  ofsZ: 0x20,
  dur: 0x21,
  latent: 0x22,
  window: 0x23,
  threshAct: 0x24,
  threshInact: 0x25,
  timeInact: 0x26,
  actInactCtl: 0x27,
  threshFf: 0x28,
  timeFf: 0x29,
  tapAxes: 0x2a,
  actTapStatus: 0x2b,
  bwRate: 0x2c,
  powerCtl: 0x2d,
  intEnable: 0x2e,
  intMap: 0x2f,
  intSource: 0x30,
  dataFormat: 0x31,
  dataX0: 0x32,
  fifoCtl: 0x38,
  fifoStatus: 0x39,
} as const;

export const PowerCtl = { standby: 0, measure: 1 << 3 } as const;
export const DataFormat = { fullResolution: 1 << 3 } as const;
export const FifoMode = { fifo: 1 << 6, stream: 2 << 6 } as const;
export const FIFO_ENTRIES_MASK = 0x3f;

/** The bits of INT_ENABLE and INT_SOURCE. */
export const Interrupt = {
  dataReady: 1 << 7,
  tap: 1 << 6,
  doubleTap: 1 << 5,
  activity: 1 << 4,
  inactivity: 1 << 3,
  freeFall: 1 << 2,
  watermark: 1 << 1,
  overrun: 1 << 0,
} as const;

/** The bits of TAP_AXES, and of each half of ACT_INACT_CTL and ACT_TAP_STATUS. */
export const AxisBit = { x: 1 << 2, y: 1 << 1, z: 1 << 0 } as const;
export const AC_COUPLED = 1 << 3;
