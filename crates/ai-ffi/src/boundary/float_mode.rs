//! Rust computes in the default floating-point mode, and a game's threads are often in another.

/// While it lives, the thread rounds to nearest, keeps denormals and traps nothing.
pub(super) struct DefaultFloatMode {
    /// The host's mode, if that is another.
    hosts: Option<register::Bits>,
}

impl DefaultFloatMode {
    #[inline]
    pub(super) fn enter() -> Self {
        let hosts = Some(register::read()).filter(|bits| bits & register::MODE != register::DEFAULT);
        if hosts.is_some() {
            register::write(register::DEFAULT);
        }
        Self { hosts }
    }
}

impl Drop for DefaultFloatMode {
    #[inline]
    fn drop(&mut self) {
        if let Some(bits) = self.hosts {
            register::write(bits);
        }
    }
}

/// MXCSR.
#[cfg(any(target_arch = "x86_64", target_arch = "x86"))]
mod register {
    use std::arch::asm;

    pub(super) type Bits = u32;
    /// All but the flags that record past exceptions.
    pub(super) const MODE: Bits = !0x3f;
    pub(super) const DEFAULT: Bits = 0x1f80;

    #[inline]
    pub(super) fn read() -> Bits {
        let mut bits = 0;
        // SAFETY: it stores four bytes in `bits`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub(super) fn write(bits: Bits) {
        // SAFETY: the bits are the default or were read from the register, and Rust computes only under the default.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

/// FPCR.
#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub(super) type Bits = u64;
    pub(super) const MODE: Bits = !0;
    pub(super) const DEFAULT: Bits = 0;

    #[inline]
    pub(super) fn read() -> Bits {
        let bits;
        // SAFETY: it only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub(super) fn write(bits: Bits) {
        // SAFETY: the bits are the default or were read from the register, and Rust computes only under the default.
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack)) };
    }
}

/// On any other processor the mode is the host's to keep.
#[cfg(not(any(target_arch = "x86_64", target_arch = "x86", target_arch = "aarch64")))]
mod register {
    pub(super) type Bits = u32;
    pub(super) const MODE: Bits = !0;
    pub(super) const DEFAULT: Bits = 0;

    pub(super) fn read() -> Bits {
        DEFAULT
    }

    pub(super) fn write(_: Bits) {}
}
