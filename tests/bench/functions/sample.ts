type Done = (error: string) => void;
interface Point { x: number; moved: (by: number) => Point; near(other: Point): boolean }
export function f_twice(n: number): number { return 2 * n; }
export function f_loose(n: number) { return n + 1; }
export function f_first<T>(items: T[], fallback: T): T { return items[0] ?? fallback; }
export function f_tell(done: Done): void { done(""); }
export async function f_later(text: string): Promise<string> { return text.trim(); }
export function f_promised(n: number): Promise<number> { return Promise.resolve(n); }
export const f_even = (n: number): boolean => n % 2 === 0;
export const f_sorted = (items: number[], by: Map<string, number>): number[] => { return [...items].sort(); };
export function* f_count(n: number): Generator<number> { yield n; }
export function f_maybe(text?: string): string | undefined { return text; }
export function f_fail(text: string): never { throw new RangeError(text); }
export class Shape {
  constructor(private at: Point) {}
  get f_place(): Point { return this.at; }
  private static f_name(count: number, label: string): string { return label.repeat(count); }
}
