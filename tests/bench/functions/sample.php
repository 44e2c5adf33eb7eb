<?php
declare(strict_types=1);
// function old($n) { is gone
function f_twice(int $n): int { return 2 * $n; }
function f_loose($items = array(), ...$rest)
{
    return count($items);
}
function f_tell(string $text): void { echo $text; }
function f_maybe(?string $text): ?string { return $text; }
function f_count(int $n): Generator { yield $n; }
function f_each(array $items): iterable { yield from $items; }
function f_fail(): never { exit(1); }
final class Shape
{
    public static function f_sorted(array &$items): array { sort($items); return $items; }
    private function f_even(int $n): bool { return $n % 2 === 0; }
    public function f_same(): static { return $this; }
}
f_loose([1]);
$twice = f_twice(4);
echo $twice;
