//! Mutations that keep an input well formed more often than libFuzzer's, which still make half of all.

use std::ops::Range;

use libfuzzer_sys::fuzzer_mutate;
use wily_tests::Dice;

const NUMBERS: &str = "0 1 -1 -0.0 0.5 2 63 64 65 255 256 1024 65535 65536 16777217 2147483647 2147483648 \
    -2147483648 4294967295 4294967296 18446744073709551615 1e-7 1e-38 1e-45 1e-320 1e9 1e13 1e19 3e38 -3e38 1e308";

/// For text: puts an extreme number, or another of the input's words or lines, in place of one.
pub fn text(data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let (mut dice, input) = (Dice::new(seed.into()), &data[..size]);
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
    let edit = match dice.below(6) {
        0 => {
            let numbers = runs(input, is_in_word).filter(|word| input[word.start].is_ascii_digit());
            dice.any(numbers).zip(dice.any(NUMBERS.split_whitespace()).map(Vec::from))
        }
        1 => swap(input, is_in_word, &mut dice),
        2 => swap(input, |byte| *byte != b'\n', &mut dice),
        _ => None,
    };
    apply(edit, data, size, room)
}

/// For bincode and LEB128: puts an extreme number, of any width, in place of another.
pub fn numbers(data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let mut dice = Dice::new(seed.into());
    let edit = (size > 0 && dice.one_in(2)).then(|| {
        // Names and assets come first, and the state and the inputs last.
        let place = dice.below(size).max(dice.below(size)).max(dice.below(size));
        let number = (u64::MAX >> dice.pick(&[0, 0, 1, 2, 3, 9, 32, 32, 33])) - dice.pick(&[0, 0, 1]);
        let width = varint_width(data[place]);
        let (width, bytes) = match dice.below(10) {
            0 => (1 + data[place..size].iter().take_while(|byte| **byte > 0x7f).count(), leb128(number)),
            1..4 => (width, varint(number)),
            4 => (
                4,
                dice.pick(&[f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e-45, 0.0]).to_le_bytes().to_vec(),
            ),
            // These make something of nothing: of an empty list, or of `None`.
            5 => (1, [vec![1], varint(number)].concat()),
            6 => (1, vec![1, dice.below(4) as u8]),
            7 => (1, vec![data[place].wrapping_add(dice.pick(&[1, 255]))]),
            _ => (width, vec![dice.below(12) as u8]),
        };
        (place..size.min(place + width), bytes)
    });
    apply(edit, data, size, room)
}

/// The length of a number that bincode began with that byte.
pub fn varint_width(first: u8) -> usize {
    if (251..=253).contains(&first) { 1 + (2 << (first - 251)) } else { 1 }
}

/// A number as bincode writes it.
pub fn varint(number: u64) -> Vec<u8> {
    let (marker, width) = match number {
        0..251 => return vec![number as u8],
        251..=0xffff => (251, 2),
        0x1_0000..=0xffff_ffff => (252, 4),
        _ => (253, 8),
    };
    [&[marker], &number.to_le_bytes()[..width]].concat()
}

fn leb128(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number > 0x7f {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

/// What to replace, and with what.
type Edit = (Range<usize>, Vec<u8>);

fn runs(input: &[u8], belongs: impl Fn(&u8) -> bool + Copy) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    input.chunk_by(move |one, next| belongs(one) == belongs(next)).filter_map(move |run| {
        end += run.len();
        belongs(&run[0]).then(|| end - run.len()..end)
    })
}

fn swap(input: &[u8], belongs: impl Fn(&u8) -> bool + Copy, dice: &mut Dice) -> Option<Edit> {
    Some((dice.any(runs(input, belongs))?, input[dice.any(runs(input, belongs))?].to_vec()))
}

fn apply(edit: Option<Edit>, data: &mut [u8], size: usize, room: usize) -> usize {
    match edit.filter(|(old, new)| size - old.len() + new.len() <= room) {
        Some((old, new)) => {
            data.copy_within(old.end..size, old.start + new.len());
            data[old.start..][..new.len()].copy_from_slice(&new);
            size - old.len() + new.len()
        }
        None => fuzzer_mutate(data, size, room),
    }
}
