/* Purse, the game of the tutorial: walk left and right, and pick up coins. It has one bug, for you to find. */
#include <stdint.h>

#define REGISTER(address) (*(volatile uint8_t *)(address))
#define P1 REGISTER(0xFF00)
#define LCDC REGISTER(0xFF40)
#define LY REGISTER(0xFF44)
#define OBP0 REGISTER(0xFF48)
#define TILES ((volatile uint8_t *)0x8000)
#define SPRITES ((volatile uint8_t *)0xFE00)

enum { PURSE_SIZE = 4, COIN_SPACING = 24, GROUND = 100 };
enum { TILE_BLANK, TILE_PLAYER, TILE_COIN, TILE_HEART };

static const uint8_t tiles[] = {
    0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x18, 0x18, 0x7E, 0x18, 0x18, 0x24, 0x24, 0x66,
    0x00, 0x3C, 0x66, 0x5A, 0x5A, 0x66, 0x3C, 0x00, 0x00, 0x66, 0xFF, 0xFF, 0x7E, 0x3C, 0x18, 0x00,
};

uint8_t player_x, coin_x, coins;
uint8_t purse[PURSE_SIZE]; /* the worth of each coin */
uint8_t lives;

void walk(void) {
    P1 = 0x20; /* the D-pad */
    (void)P1;
    if (!(P1 & 1)) player_x++;
    if (!(P1 & 2)) player_x--;
}

/* If the player is on the coin, moves it on, and keeps it if there is room. */
void pick_up(void) {
    if (player_x != coin_x) return;
    coin_x += COIN_SPACING;
    if (coins <= PURSE_SIZE) {
        purse[coins] = 1;
        coins++;
    }
}

void draw_sprite(uint8_t number, uint8_t x, uint8_t y, uint8_t tile) {
    volatile uint8_t *sprite = SPRITES + 4 * number;
    sprite[0] = y;
    sprite[1] = x;
    sprite[2] = tile;
}

void draw(void) {
    draw_sprite(0, player_x, GROUND, TILE_PLAYER);
    draw_sprite(1, coin_x, GROUND, TILE_COIN);
    for (uint8_t heart = 0; heart < 3; heart++) {
        draw_sprite(2 + heart, 16 + 16 * heart, 24, heart < lives ? TILE_HEART : TILE_BLANK);
    }
}

void wait_for_vblank(void) {
    while (LY == 144) {}
    while (LY != 144) {}
}

void set_up_screen(void) {
    if (LCDC & 0x80) wait_for_vblank();
    LCDC = 0;
    for (uint8_t i = 0; i < 160; i++) SPRITES[i] = 0;
    for (uint8_t i = 0; i < 2 * sizeof tiles; i++) TILES[i] = tiles[i / 2];
    OBP0 = 0xE4;
    LCDC = 0x82; /* on, with sprites */
}

void main(void) {
    set_up_screen();
    player_x = 16;
    coin_x = player_x + COIN_SPACING;
    coins = 0;
    lives = 3;
    for (uint8_t i = 0; i < PURSE_SIZE; i++) purse[i] = 0;
    for (;;) {
        wait_for_vblank();
        draw();
        walk();
        pick_up();
    }
}
