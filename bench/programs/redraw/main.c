/* The most work for the checks: two threads redraw everything without a pause or a lock, and make mistakes. */
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>

void *bridge;
void send(unsigned data_a, unsigned data_b);

static void draw_block(int column, int row, int colour) { send((80 * row + column) << 4 | 2, colour); }

static void draw_cell(int x, int y, int colour) {
  draw_block(2 * x, 2 * y, colour);
  draw_block(2 * x + 1, 2 * y, colour);
  draw_block(2 * x, 2 * y + 1, colour);
  draw_block(2 * x + 1, 2 * y + 1, colour);
}

/* Its last three rows are below the screen. */
static void draw_board(int round) {
  for (int y = 0; y < 33; y++)
    for (int x = 0; x < 40; x++) draw_cell(x, y, (x + y + round) & 63);
}

static void *move_sprites(void *unused) {
  for (int step = 0;; step++)
    for (int sprite = 1; sprite < 32; sprite++) {
      int x = (step + 15 * sprite) % 600, y = 100 + 7 * sprite;
      send(sprite << 4, 1 << 29 | x << 19 | y << 9 | sprite);
    }
}

int main(void) {
  bridge = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, open("/dev/mem", O_RDWR | O_SYNC), 0xff200000);
  for (int pixel = 0; pixel < 12800; pixel++) send(pixel << 4 | 1, pixel % 7 < 3 ? 510 : pixel & 255);
  pthread_t thread;
  pthread_create(&thread, 0, move_sprites, 0);
  for (int round = 0;; round++) draw_board(round);
}
