// For reading a view from a link or from storage, where anything may stand.

export function parsed(json: string | null): unknown {
  try {
    return JSON.parse(json ?? "null");
  } catch {
    return null;
  }
}

export const fieldsOf = (value: unknown): Record<string, unknown> => Object(value) as Record<string, unknown>;

export const isNumber = (value: unknown): value is number => Number.isFinite(value);

export const areNumbers = (value: unknown, count: number): value is number[] =>
  Array.isArray(value) && value.length === count && value.every(isNumber);
