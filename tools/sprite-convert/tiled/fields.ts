import type { Described, Properties } from '../../../src/engine/maps/tiled-map.js';
import type { Rgb8 } from '../image.js';
import type { Field } from '../read/json.js';
import { type Budget, checkDepth, MAX_COORDINATE } from './limits.js';

/** Lists are counted against a map's budget instead. */
export const itemsOf = (field: Field): Field[] => field.optional?.items(Number.POSITIVE_INFINITY) ?? [];

export const textOf = (field: Field): string => field.optional?.text() ?? '';

export function flagOf(field: Field, usual = false): boolean {
  if (!field.exists) return usual;
  const text = typeof field.value === 'object' ? '' : String(field.value).trim().toLowerCase();
  if (text === '1' || text === 'true') return true;
  return text === '0' || text === 'false' ? false : field.refuse('true or false');
}

/** TMX keeps six digits of a fraction and JSON all of them. Rounding gives both the same map. */
export function measureOf(field: Field, usual = 0): number {
  const value = field.optional?.number(-MAX_COORDINATE, MAX_COORDINATE) ?? usual;
  return Number.isInteger(value) ? value : Number(value.toPrecision(6));
}

/** From #RRGGBB or #AARRGGBB. */
export function colorOf(field: Field): Rgb8 | undefined {
  if (textOf(field) === '') return undefined;
  const digits = /^#?(?:[\da-f]{2})?([\da-f]{6})$/i.exec(field.text().trim());
  const [red, green, blue] = Buffer.from(digits?.[1] ?? field.refuse('a colour such as #ff8000'), 'hex');
  return [red, green, blue];
}

function propertyValue(value: Field, type: string, budget: Budget, depth: number): Properties[string] {
  if (typeof value.value === 'object') return propertiesOf(value, budget, depth + 1);
  if (type === 'bool') return flagOf(value);
  if (['int', 'float', 'object'].includes(type)) return value.number(-Number.MAX_VALUE, Number.MAX_VALUE);
  return value.value as Properties[string];
}

/** A list of names, types and values. Members of a class, and older files, have a plain object instead. */
export function propertiesOf(field: Field, budget: Budget, depth = 0): Properties {
  checkDepth(depth);
  const items = itemsOf(field);
  budget.spend('properties', items.length);
  const names = Array.isArray(field.value) ? undefined : Object.keys(field.value ?? {});
  return Object.fromEntries(
    items.map((item, n) =>
      names
        ? [names[n], propertyValue(item, '', budget, depth)]
        : [
            textOf(item.get('name')) || n,
            propertyValue(item.get('value'), textOf(item.get('type')), budget, depth),
          ],
    ),
  );
}

/** Tiled 1.9 wrote `class` on tiles and objects, and the versions before and after it `type`. */
export function describe(field: Field, budget: Budget, typeKey: 'type' | 'class' = 'class'): Described {
  return {
    type: textOf(field.get('class')) || textOf(field.get(typeKey)),
    properties: propertiesOf(field.get('properties'), budget),
  };
}

/** Each is overridden by those after it. */
export function inherit(budget: Budget, ...chain: (Described | undefined)[]): Described {
  const properties = chain.flatMap((link) => Object.entries(link?.properties ?? {}));
  budget.spend('properties', properties.length);
  return {
    type: chain.findLast((link) => link?.type)?.type ?? '',
    properties: Object.fromEntries(properties),
  };
}
