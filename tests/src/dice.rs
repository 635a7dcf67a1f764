use std::panic::{AssertUnwindSafe, catch_unwind};

/// A small seeded source of choices, the same on every platform.
#[derive(Clone, Debug)]
pub struct Dice(u64);

impl Dice {
    /// Nearby seeds give unrelated choices.
    pub fn new(seed: u64) -> Self {
        let mut dice = Self(seed);
        Self(dice.bits())
    }

    /// Any 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let folded = (self.0 ^ self.0 >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        folded ^ folded >> 32
    }

    /// From zero up to but not including `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    /// True once in that many times.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    /// One of the items, of which there must be some.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// One of the items, if there are any.
    pub fn any<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }
}

/// Runs a test on the seeds below `usual`, and then names those that failed.
///
/// `WILY_SEEDS=5000` in the environment runs more, and `WILY_SEEDS=17..18` runs that range.
pub fn for_each_seed(usual: u64, mut test: impl FnMut(u64)) {
    let number = |text: &str| text.parse::<u64>().expect("WILY_SEEDS is a count, or a range such as 17..18");
    let seeds = std::env::var("WILY_SEEDS").map_or(0..usual, |text| {
        text.split_once("..").map_or_else(|| 0..number(&text), |(first, end)| number(first)..number(end))
    });
    let fails = |seed: &u64| catch_unwind(AssertUnwindSafe(|| test(*seed))).is_err();
    let failed: Vec<u64> = seeds.filter(fails).take(4).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}
