/* Redraws everything without reading WRFULL, so the GPU drops more than nine instructions in ten. */
#include <fcntl.h>
#include <sys/mman.h>

static volatile unsigned *bridge;

static void send(unsigned data_a, unsigned data_b) {
  bridge[0x80 / 4] = data_a;
  bridge[0x70 / 4] = data_b;
  bridge[0xc0 / 4] = 1;
  bridge[0xc0 / 4] = 0;
}

static void draw_screen(int round) {
  for (int block = 0; block < 4800; block++) send(block << 4 | 2, (block + round) & 63);
}

int main(void) {
  bridge = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, open("/dev/mem", O_RDWR | O_SYNC), 0xff200000);
  for (int round = 0;; round++) draw_screen(round);
}
