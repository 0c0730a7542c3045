/* What the programs in this folder share. In each, a comment marks the line that its finding must name. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { KEYS = 0x00 / 4, DATA_B = 0x70 / 4, DATA_A = 0x80 / 4, WRFULL = 0xb0 / 4, WRREG = 0xc0 / 4 };
enum { CON = 0x00 / 4, TAR = 0x04 / 4, DATA_CMD = 0x10 / 4, ENABLE = 0x6c / 4, RXFLR = 0x78 / 4 };

#define MAP(address) mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, open("/dev/mem", O_RDWR | O_SYNC), address)
#define BRIDGE 0xff200000
#define I2C0 0xffc04000
#define SPRITE(x, y, slot) (1 << 29 | (x) << 19 | (y) << 9 | (slot))
#define SQUARE(x, y, size, color) ((color) << 22 | (size) << 18 | (y) << 9 | (x))
#define PUSH(gpu, a, b) (gpu[DATA_A] = (a), gpu[DATA_B] = (b), gpu[WRREG] = 1, gpu[WRREG] = 0)

/* In lib.s */
void send(volatile int *gpu, int a, int b);
int forgets_r5(int);
int forgets_sp(int);
int has_no_type(int);
int helps_itself(int);
int trusts_helper(int);
int shares_an_end(int);
