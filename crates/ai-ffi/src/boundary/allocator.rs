//! Every allocation goes to the host's hooks, or else to the C library.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_void;
use std::sync::OnceLock;

use super::{Error, WILY_ERROR_REFUSED, WilyStatus, fill, growable, guard, required, settings};

/// Returns `size` bytes at a multiple of `alignment`, which is a power of two. `size` is never zero.
/// Returning null ends the process.
pub type WilyAllocate =
    Option<unsafe extern "C" fn(context: *mut c_void, size: usize, alignment: usize) -> *mut c_void>;

/// Takes back a block, with the size and alignment that were asked for.
pub type WilyDeallocate =
    Option<unsafe extern "C" fn(context: *mut c_void, block: *mut c_void, size: usize, alignment: usize)>;

/// Where Wily gets its memory. The hooks are called on any thread that calls Wily. They must not call
/// Wily or throw, and must last for as long as the library is loaded.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyAllocator {
    /// Set by wily_allocator_init.
    size: usize,
    /// Passed to both hooks.
    context: *mut c_void,
    /// Required.
    allocate: WilyAllocate,
    /// Required.
    deallocate: WilyDeallocate,
}
growable!(WilyAllocator after deallocate);

impl Default for WilyAllocator {
    fn default() -> Self {
        Self { size: size_of::<Self>(), context: std::ptr::null_mut(), allocate: None, deallocate: None }
    }
}

/// Empties `out_allocator`. Pass `sizeof(WilyAllocator)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_allocator_init(out_allocator: *mut WilyAllocator, size: usize) -> WilyStatus {
    // SAFETY: the header requires a struct of the size that is given.
    unsafe { fill(out_allocator, size, || Ok(Default::default())) }
}

/// Replaces malloc and free. It is refused a second time, and once Wily has allocated anything, so call it first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_allocator_set(allocator: *const WilyAllocator) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires a struct of the size that is given.
        let allocator = unsafe { settings(allocator, Default::default()) }?;
        let hooks = Hooks {
            context: allocator.context.expose_provenance(),
            allocate: required(allocator.allocate, "the `allocate` hook")?,
            deallocate: required(allocator.deallocate, "the `deallocate` hook")?,
        };
        let cause = "the allocator is already chosen; set it once, before any other call";
        HOOKS.set(Some(hooks)).map_err(|_| Error::new(WILY_ERROR_REFUSED, cause))
    })
}

struct Hooks {
    context: usize,
    allocate: unsafe extern "C" fn(*mut c_void, usize, usize) -> *mut c_void,
    deallocate: unsafe extern "C" fn(*mut c_void, *mut c_void, usize, usize),
}

/// The first allocation settles it, so a block is always freed by whoever allocated it.
static HOOKS: OnceLock<Option<Hooks>> = OnceLock::new();

fn hooks() -> Option<&'static Hooks> {
    HOOKS.get_or_init(|| None).as_ref()
}

struct Hooked;

#[global_allocator]
static ALLOCATOR: Hooked = Hooked;

// SAFETY: the header requires of the hooks what `GlobalAlloc` requires, and `System` is the C library's allocator.
unsafe impl GlobalAlloc for Hooked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller passes a layout that is not empty.
        unsafe {
            let Some(hooks) = hooks() else { return System.alloc(layout) };
            (hooks.allocate)(hooks.context as _, layout.size(), layout.align()).cast()
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller passes a block of this layout from `alloc`, which made the same choice.
        unsafe {
            let Some(hooks) = hooks() else { return System.dealloc(block, layout) };
            (hooks.deallocate)(hooks.context as _, block.cast(), layout.size(), layout.align());
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller passes a block of this layout, and a size that is valid at its alignment.
        unsafe {
            if hooks().is_none() {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
