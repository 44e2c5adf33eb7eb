use std::collections::HashMap;

pub fn f_twice(n: i32) -> i32 { 2 * n }
pub(crate) fn f_even(n: u64) -> bool { n % 2 == 0 }
fn f_half(mut n: f64) -> f64 { n /= 2.0; n }
fn f_low(n: usize) -> u8 { n as u8 }
fn f_initial(text: &str) -> char { text.chars().next().unwrap() }
fn f_clear(items: &mut Vec<i32>) { items.clear(); }
fn f_sorted(mut items: Vec<i32>) -> Vec<i32> { items.sort(); items }
fn f_rest<'a>(text: &'a str) -> &'a str { &text[1..] }
fn f_owned(text: &str) -> String { text.to_owned() }
fn f_first<T>(items: &[T]) -> Option<&T> where T: Ord { items.first() }
fn f_parsed(text: &str) -> Result<i32, std::num::ParseIntError> { text.parse() }
fn f_index(names: &[String]) -> HashMap<String, usize> { names.iter().cloned().zip(0..).collect() }
fn f_shown(n: u32) -> impl ToString { n + 1 }
fn f_shared(items: &Vec<i32>) -> Vec<i32> { items.clone() }
fn f_open(items: &mut [i32], other: &[i32]) -> usize { items.len() + other.len() }
async fn f_later(n: i64) -> i64 { n + 1 }
struct Shape(u32);
impl Shape {
    #[inline]
    fn f_new(size: u32) -> Self { Shape(size) }
    fn f_area(&self) -> u32 { self.0 * self.0 }
}
