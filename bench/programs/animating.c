/* Changes every block all the time, through four calls, so that each push needs a backtrace of its own. */
#include <fcntl.h>
#include <sys/mman.h>

static volatile unsigned *bridge;

static void send(unsigned data_a, unsigned data_b) {
  while (bridge[0xb0 / 4]) {}
  bridge[0x80 / 4] = data_a;
  bridge[0x70 / 4] = data_b;
  bridge[0xc0 / 4] = 1;
  bridge[0xc0 / 4] = 0;
}

static void set_block(int column, int row, int color) { send((80 * row + column) << 4 | 2, color); }

static void draw_screen(int round) {
  for (int row = 0; row < 60; row++)
    for (int column = 0; column < 80; column++) set_block(column, row, (row + column + round) & 63);
}

int main(void) {
  bridge = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, open("/dev/mem", O_RDWR | O_SYNC), 0xff200000);
  for (int round = 0;; round++) draw_screen(round);
}
