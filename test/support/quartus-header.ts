const PORTS = {
  DATA_A: 0x180,
  DATA_B: 0x170,
  WRREG: 0x1c0,
  WRFULL: 0x1b0,
  SCREEN: 0x1a0,
  RESET_PULSECOUNTER: 0x190,
};

/** An hps_0.h laid out as Quartus writes it, for a build with ports where neither known bitstream has them. */
export function quartusHeader(ports: Record<string, number | string | undefined> = {}): string {
  const devices = Object.entries({ ...PORTS, ...ports })
    .filter(([, base]) => base !== undefined)
    .map(
      ([name, base]) => `/*
 * Macros for device '${name.toLowerCase()}', class 'altera_avalon_pio'
 */
#define ${name}_COMPONENT_TYPE altera_avalon_pio
#define ${name}_BASE ${typeof base === 'number' ? `0x${base.toString(16)}` : base}
#define ${name}_SPAN 16
#define ${name}_EDGE_TYPE NONE
`,
    );
  return `#ifndef _ALTERA_HPS_0_H_\n#define _ALTERA_HPS_0_H_\n\n${devices.join('\n')}\n#endif /* _ALTERA_HPS_0_H_ */\n`;
}
