use std::mem::MaybeUninit;

use super::*;

#[derive(Default)]
struct Thing {
    poison: Poison,
}
owner!(Thing, "the thing");

fn error_text() -> String {
    wily_error_text().get("the error").unwrap().to_owned()
}

#[test]
fn a_panic_is_a_status_and_poisons_only_the_owner_that_was_entered() {
    let (mut broken, other) = (Thing::default(), Thing::default());
    let mut out = MaybeUninit::new(7);
    let status = fetch(Some(&mut out), || {
        let _thing = enter(Some(&mut broken))?;
        panic!("slot {} is missing", 3)
    });
    assert_eq!((status, error_text().as_str()), (WILY_ERROR_INTERNAL, "Wily has a bug: slot 3 is missing"));
    // SAFETY: it began with a value.
    assert_eq!(unsafe { out.assume_init() }, 0);

    assert_eq!(guard(|| enter(Some(&broken)).map(drop)), WILY_ERROR_POISONED);
    assert!(error_text().starts_with("the thing is poisoned"));
    assert_eq!(guard(|| enter(Some(&other)).map(drop)), WILY_OK);
}

#[test]
fn a_long_error_is_cut_between_characters_and_says_so() {
    Error::new(WILY_ERROR_REFUSED, "衛".repeat(1000));
    assert_eq!(error_text(), "衛".repeat(666) + " [cut short]");
}

#[test]
fn each_thread_has_its_own_error() {
    Error::new(WILY_ERROR_REFUSED, "here");
    assert_eq!(std::thread::spawn(error_text).join().unwrap(), "");
    assert_eq!(error_text(), "here");
}

/// What a later release might make of a struct that first ended with `old`.
#[repr(C)]
#[derive(Debug, Default, PartialEq)]
struct Grown {
    size: usize,
    old: usize,
    new: usize,
}
growable!(Grown after old);

#[test]
fn a_struct_of_an_earlier_header_is_filled_and_read_no_further_than_it_goes() {
    let (mut host, earlier_size) = ([0, 0, 99usize], 2 * size_of::<usize>());
    let defaults = || Grown { size: size_of::<Grown>(), old: 1, new: 2 };
    // SAFETY: the array has that many bytes.
    assert_eq!(unsafe { fill(host.as_mut_ptr().cast(), earlier_size, || Ok(defaults())) }, WILY_OK);
    assert_eq!(host, [earlier_size, 1, 99]);

    let read = |size| {
        // SAFETY: the array is as long as any size that is accepted.
        unsafe { settings([size, 7, 99usize].as_ptr().cast(), defaults()) }
            .ok()
            .map(|read| (read.old, read.new))
    };
    assert_eq!([earlier_size, size_of::<Grown>()].map(read), [Some((7, 2)), Some((7, 99))]);
    assert_eq!([0, size_of::<usize>(), earlier_size + 1, 2 * earlier_size].map(read), [None; 4]);
}
