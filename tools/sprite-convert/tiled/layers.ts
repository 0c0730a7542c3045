import type { Point } from '../../../src/engine/geometry.js';
import type { Described } from '../../../src/engine/maps/tiled-map.js';
import type { Rgb8 } from '../image.js';
import type { Field } from '../read/json.js';
import { colorOf, describe, flagOf, inherit, itemsOf, measureOf, textOf } from './fields.js';
import { type Budget, checkDepth } from './limits.js';

/** What a group passes on to the layers in it. The offset is in Tiled's pixels. */
interface Setting extends Described {
  readonly groups: readonly string[];
  readonly visible: boolean;
  readonly opacity: number;
  readonly tint?: Rgb8;
  readonly offset: Point;
  readonly parallax: Point;
}

export interface FlatLayer extends Setting {
  readonly name: string;
  readonly kind: string;
  readonly field: Field;
}

const KINDS = ['tilelayer', 'objectgroup', 'imagelayer', 'group'];

const TOP_LEVEL: Setting = {
  type: '',
  properties: {},
  groups: [],
  visible: true,
  opacity: 1,
  offset: { x: 0, y: 0 },
  parallax: { x: 1, y: 1 },
};

function multiply(a: Rgb8 | undefined, b: Rgb8 | undefined): Rgb8 | undefined {
  return a && b ? [(a[0] * b[0]) / 255, (a[1] * b[1]) / 255, (a[2] * b[2]) / 255] : (a ?? b);
}

/** The layers of a map or a group, back to front, with no groups among them. */
export function flattenLayers(parent: Field, budget: Budget, outer: Setting = TOP_LEVEL): FlatLayer[] {
  checkDepth(outer.groups.length);
  return itemsOf(parent.get('layers')).flatMap((field) => {
    budget.spend('layers');
    const measure = (key: string, usual?: number): number => measureOf(field.get(key), usual);
    const name = textOf(field.get('name'));
    const kind = field.get('type').text().toLowerCase();
    if (!KINDS.includes(kind)) field.get('type').refuse(`one of ${KINDS.join(', ')}`);
    const setting: Setting = {
      ...inherit(budget, outer, describe(field, budget)),
      groups: outer.groups,
      visible: outer.visible && flagOf(field.get('visible'), true),
      opacity: outer.opacity * Math.max(0, Math.min(1, measure('opacity', 1))),
      tint: multiply(outer.tint, colorOf(field.get('tintcolor'))),
      offset: { x: outer.offset.x + measure('offsetx'), y: outer.offset.y + measure('offsety') },
      parallax: {
        x: outer.parallax.x * measure('parallaxx', 1),
        y: outer.parallax.y * measure('parallaxy', 1),
      },
    };
    if (kind !== 'group') return { ...setting, name, kind, field };
    return flattenLayers(field, budget, { ...setting, groups: [...outer.groups, name] });
  });
}
