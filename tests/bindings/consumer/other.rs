//! Somebody else's Rust static library, with a standard library and an unwinder of its own.

#[unsafe(no_mangle)]
extern "C" fn other_survives_a_panic() -> bool {
    std::panic::set_hook(Box::new(|_| {}));
    std::panic::catch_unwind(|| panic!("{}", std::process::id())).is_err()
}
