import { COLUMNS, type Color, cut, recolor, rgb, type Screen, textWidth } from 'colenda';
import litArrow from './art/arrow.png?picture';
import flag from './art/flag.png?picture';
import heart from './art/heart.png?picture';
import itemSheet from './art/items.png?picture';
import type { Move } from './driver.js';
import {
  CENTRED,
  GOLD,
  INK,
  ITEM_LOOKS,
  MUTED,
  NARROW,
  PLAYER_COLORS,
  RIGHT,
  UNLIT,
  WHITE,
} from './palette.js';
import {
  HEAL_PRESSES,
  ITEM_COLORS,
  ITEM_TICKS,
  type Item,
  MAX_HEALTH,
  type Player,
  type Race,
} from './race.js';

export const DASHBOARD_ROWS = 11;

const PANEL = { left: 29, width: 22, rows: 19 };
const CARD_LEFTS = [1, 52];
const CARD_WIDTH = 27;
const CENTRE = COLUMNS / 2;

export const itemIcons = cut(itemSheet, { x: 0, y: 0, width: 9, height: 7 }, ITEM_COLORS.length);
const darkArrow = recolor(litArrow, [[WHITE, rgb(2, 2, 3)]]);
const lostHeart = recolor(
  heart,
  [rgb(7, 1, 2), rgb(7, 4, 5), rgb(5, 0, 1)].map((red) => [red, UNLIT]),
);

export interface Card {
  readonly name: string;
  isHeld(move: Move): boolean;
}

/** The bar above the roads: a card for each player, and the item panel between them. */
export function drawDashboard(
  screen: Screen,
  race: Race,
  cards: readonly Card[],
  isStartHeld: boolean,
): void {
  screen.rect(0, 0, COLUMNS, DASHBOARD_ROWS, INK);
  for (const player of race.players) drawCard(screen, player, cards[player.index]);
  screen.rect(PANEL.left, 0, PANEL.width, PANEL.rows, INK);
  if (race.item) drawItem(screen, race.item, race.players);
  else {
    screen.picture(flag, CENTRE - 8, 1);
    screen.text(`LV ${race.level + 1}`, CENTRE, 12, MUTED, CENTRED);
  }
  screen.rect(CENTRE - 3, PANEL.rows, 6, 1, INK);
  screen.rect(CENTRE - 2, PANEL.rows - 1, 4, 1, lamp(isStartHeld));
}

const lamp = (isLit: boolean): Color => (isLit ? WHITE : rgb(2, 2, 3));

function drawCard(screen: Screen, { index, score, health }: Player, card: Card): void {
  const left = CARD_LEFTS[index];
  const color = PLAYER_COLORS[index];
  screen.rect(left - 1, DASHBOARD_ROWS - 1, CARD_WIDTH + 2, 1, color);
  if (textWidth(card.name, NARROW) + textWidth(score, NARROW) < CARD_WIDTH) {
    screen.text(card.name, left, 1, color, NARROW);
  }
  screen.text(score, left + CARD_WIDTH, 1, WHITE, RIGHT);
  for (let n = 0; n < MAX_HEALTH; n++) screen.picture(n < health ? heart : lostHeart, left + 4 * n, 7);
  const lamps = left + CARD_WIDTH - 7;
  screen.picture(card.isHeld('left') ? litArrow : darkArrow, lamps, 7);
  screen.rect(lamps + 3, 7, 1, 3, lamp(card.isHeld('skill')));
  screen.picture(card.isHeld('right') ? litArrow : darkArrow, lamps + 5, 7, { flipX: true });
}

function drawItem(screen: Screen, { color, ticksLeft }: Item, players: readonly Player[]): void {
  const look = ITEM_LOOKS[color];
  const [left, width] = [PANEL.left + 1, PANEL.width - 2];
  screen.rect(left, 1, width, 9, look.color);
  screen.picture(itemIcons, CENTRE - 5, 2, { frame: ITEM_COLORS.indexOf(color) });
  screen.rect(left, 10, Math.ceil((width * ticksLeft) / ITEM_TICKS[color]), 1, GOLD);
  screen.text(look.word, CENTRE, 12, WHITE, CENTRED);
  if (color !== 'green') return;
  for (const { index, presses } of players) {
    const column = index === 0 ? left + 1 : left + width - 4;
    const filled = Math.min(presses, HEAL_PRESSES);
    screen.rect(column, 3, 3, HEAL_PRESSES, UNLIT);
    screen.rect(column, 8 - filled, 3, filled, filled === HEAL_PRESSES ? WHITE : PLAYER_COLORS[index]);
  }
}
