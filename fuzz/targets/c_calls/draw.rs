//! Arguments, drawn from the input. Most are sensible, and with no input left all are.

use std::ffi::c_void;

use crate::caller::Caller;
use crate::wily::{WilyBytes, WilyText};

/// The last does not load.
pub const ASSETS: [&str; 5] = [
    include_str!("../../../tests/c/keep.yaml"),
    include_str!("../../../crates/ai-core/tests/town/town.yaml"),
    include_str!("../../../tests/c/inn.yaml"),
    include_str!("../../../examples/rust/guard.yaml"),
    "wily: 1\ntrees: { guard: { do: nothing } }",
];

/// By the parameter that they suit. The last row suits any other.
const TEXTS: [(&str, &[&str]); 11] = [
    ("text", &ASSETS),
    ("brain", &["guard", "scout", "day", "villager", "get_fed", "guest", "thief"]),
    ("domain", &["day", "get_fed", "guard", "earner", "lurker"]),
    ("belief", &["hurt", "fed"]),
    ("goal", &["eat", "fed", "earn", "lurk"]),
    ("slot", &["", "diner", "cook", "cover", "post"]),
    ("steps", &["work", "dine", "buy", "eat"]),
    ("facts", &["fed", "coins >= 4", "not hurt", "coins < 0", "enemy is set", "has_food"]),
    ("node", &["walk", "fight", "run", "work", "", "guard", "stroll"]),
    ("condition", &["", "coins < 2", "hurt", "distance(self, last_seen) > 1"]),
    (
        "",
        &[
            "",
            "guard",
            "health",
            "mood",
            "wary",
            "hurt",
            "work",
            "guards",
            "watchman",
            "\"status\"",
            "{\"roster\":{}}",
        ],
    ),
];

/// What `WILY_OWNER_WORLD` stands for.
const WORLD: u64 = 0x06 << 56;

/// A search may rightly take as long as its budget allows.
const MOST_WORK: u64 = 3000;

pub trait Draw: Sized {
    /// `kind` is its type in C, and `name` that of its parameter or field.
    fn draw(caller: &mut Caller, kind: &str, name: &str) -> Self;
}

macro_rules! draw_from {
    ($($type:ty: $usual:expr, $odd:expr;)*) => {$(
        impl Draw for $type {
            fn draw(caller: &mut Caller, _: &str, _: &str) -> Self {
                match caller.any::<u8>() {
                    byte @ ..224 => $usual[usize::from(byte) % $usual.len()],
                    ..248 => caller.pick(&$odd),
                    _ => caller.any(),
                }
            }
        }
    )*};
}

draw_from! {
    u8: [1, 0, 2], [u8::MAX];
    u16: [1, 0, 2], [u16::MAX];
    u32: [1, 0, 1, 0, 1, 2, 3, 4, 5, 6, 15, 128], [7, 8, 127, 256, 511, 1000, 1 << 31, u32::MAX];
    i32: [1, 0, 2, 5, -1], [i32::MAX, i32::MIN];
    usize: [1 << 20, 40_000, 100], [0, usize::MAX];
    f32: [1.0, 0.0, 3.0, 10.0, 90.0, -2.0], [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, f32::MIN_POSITIVE, 1e-45, 1e19];
    f64: [0.25, 0.0, 1.0, 6.0], [f64::NAN, f64::INFINITY, f64::MAX, -1.0, 1e-300, 1e9, 9e12, 1.8e13];
}

impl Draw for u64 {
    fn draw(caller: &mut Caller, kind: &str, name: &str) -> Self {
        let byte = caller.any::<u8>();
        match kind {
            _ if ["budget", "work_per_search"].contains(&name) => MOST_WORK >> (byte % 16),
            _ if byte >= 252 => caller.any(),
            _ if byte >= 244 => caller.pick(&[0, u64::MAX, u64::MAX >> 1, u64::MAX >> 2]),
            _ if byte >= 236 || name == "id" => any_id(caller),
            _ if byte >= 228 => id(caller, kind) ^ 1 << (caller.any::<u8>() % 64),
            "uint64_t" => caller.pick(&[250_000, 1, 40]),
            "WilyEntity" => u64::from(byte % 8),
            "WilyOwner" if byte % 8 == 7 => WORLD,
            "WilyOwner" => id(caller, if byte % 8 == 6 { "WilyGroup" } else { "WilyAgent" }),
            _ => id(caller, kind),
        }
    }
}

/// The later ones are the likelier to be alive.
fn id(caller: &mut Caller, kind: &str) -> u64 {
    let back = usize::from(caller.any::<u8>());
    caller.seen.ids.get(kind).map_or(0, |ids| ids[ids.len() - 1 - back % ids.len().min(24)])
}

fn any_id(caller: &mut Caller) -> u64 {
    let kinds: Vec<&str> = caller.seen.ids.keys().copied().chain([""]).collect();
    let kind = caller.pick(&kinds);
    id(caller, kind)
}

impl Draw for WilyText {
    fn draw(caller: &mut Caller, _: &str, name: &str) -> Self {
        let (_, suitable) =
            TEXTS.iter().find(|(suited, _)| *suited == name).unwrap_or(&TEXTS[TEXTS.len() - 1]);
        let text = match caller.any::<u8>() {
            ..240 => caller.pick(suitable).as_bytes().to_vec(),
            _ => caller.raw_bytes(),
        };
        Self { length: text.len(), data: caller.lend(text) }
    }
}

/// No call takes one, but every struct can be drawn.
impl Draw for WilyBytes {
    fn draw(caller: &mut Caller, _: &str, _: &str) -> Self {
        Self { data: caller.bytes(), length: caller.length }
    }
}

type Task = unsafe extern "C" fn(*mut c_void, u32);

/// A job system that runs its tasks at once, the last first.
unsafe extern "C" fn enqueue(_: *mut c_void, task: Task, context: *mut c_void, count: u32) -> *mut c_void {
    // SAFETY: this is the call that Wily asks for.
    (0..count).rev().for_each(|index| unsafe { task(context, index) });
    context
}

extern "C" fn finish(_: *mut c_void, _: *mut c_void) {}

impl Caller<'_> {
    /// A function of that type, or null.
    pub fn hook(&mut self, kind: &str) -> *const c_void {
        match kind {
            _ if self.errs() => std::ptr::null(),
            "WilyEnqueueTasks" => enqueue as _,
            "WilyFinishTasks" => finish as _,
            _ => std::ptr::null(),
        }
    }

    /// What this header says, or what another might.
    pub fn size<T>(&mut self) -> usize {
        if self.errs() { self.any::<u8>().into() } else { size_of::<T>() }
    }

    /// A struct that begins with its size, in just that much memory.
    pub fn settings<T: Draw>(&mut self) -> *mut T {
        let settings = T::draw(self, "", "");
        // SAFETY: the header pads its structs explicitly, so every byte is set.
        let mut bytes =
            unsafe { std::slice::from_raw_parts((&raw const settings).cast::<u8>(), size_of::<T>()) }
                .to_vec();
        bytes.resize(usize::from_ne_bytes(*bytes.first_chunk().unwrap()).max(8), 0);
        self.lend(bytes).cast()
    }

    pub fn count(&mut self) -> usize {
        self.pick(&[1, 1, 1, 0, 2, 2, 3, 5, 12])
    }

    pub fn array<T: Draw + 'static>(&mut self, count: usize, kind: &str, name: &str) -> *mut T {
        let items = (0..count).map(|_| T::draw(self, kind, name)).collect();
        self.lend(items)
    }

    /// Something that a call returned, perhaps damaged, or a request for the channel. It sets `length`.
    pub fn bytes(&mut self) -> *mut u8 {
        let (byte, back) = (self.any::<u8>(), self.pick(&[0, 0, 0, 1, 2, 3]));
        let mut bytes = match self.seen.blobs.iter().rev().cycle().nth(back) {
            Some(blob) if byte < 200 => blob.clone(),
            _ if byte < 240 => wily_fuzz::channel::frame(br#""status""#, ""),
            _ => self.raw_bytes(),
        };
        if byte % 8 == 7 {
            bytes.truncate(self.any::<u16>().into());
        }
        self.length = bytes.len();
        self.lend(bytes)
    }

    fn raw_bytes(&mut self) -> Vec<u8> {
        (0..self.any::<u8>() % 64).map(|_| self.any()).collect()
    }
}
