//! The errors or warnings of one load.

use std::mem::MaybeUninit;

use ai_core::{Diagnostic, Severity};

use crate::boundary::{Arena, Poison, WilyStatus, WilyText, destroy, enter, fetch, owner};

/// One of WILY_SEVERITY_*.
pub type WilySeverity = u32;

/// The asset cannot be used.
pub const WILY_SEVERITY_ERROR: WilySeverity = 0;
/// It loads, but probably does not do what its author meant.
pub const WILY_SEVERITY_WARNING: WilySeverity = 1;

/// One error or warning.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyDiagnostic {
    /// The name of the source.
    file: WilyText,
    /// What is wrong.
    message: WilyText,
    /// The nearest valid spelling of an unknown word, or empty.
    suggestion: WilyText,
    /// The line as written, or empty.
    source_line: WilyText,
    /// All of this as a compiler would print it.
    report: WilyText,
    /// From 1. Zero if it is about the whole file.
    line: u32,
    /// From 1, in characters. Zero if it is about the whole file.
    column: u32,
    severity: WilySeverity,
    padding: u32,
}

/// Diagnostics, in the order of their files and lines.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyDiagnosticList {
    items: *const WilyDiagnostic,
    count: usize,
}

/// The errors or the warnings of one load.
pub struct WilyDiagnostics {
    list: WilyDiagnosticList,
    _arena: Arena,
    poison: Poison,
}
owner!(WilyDiagnostics, "the list of diagnostics");

impl WilyDiagnostics {
    pub(super) fn new(diagnostics: &[Diagnostic]) -> Self {
        let arena = Arena::default();
        let (items, count) = arena.array(diagnostics.iter().map(|found| WilyDiagnostic {
            file: arena.text(found.file()),
            message: arena.text(found.message()),
            suggestion: arena.text(found.suggestion().unwrap_or_default()),
            source_line: arena.text(found.source_line().unwrap_or_default()),
            report: arena.text(found),
            line: found.line().unwrap_or(0) as u32,
            column: found.column().unwrap_or(0) as u32,
            severity: match found.severity() {
                Severity::Error => WILY_SEVERITY_ERROR,
                _ => WILY_SEVERITY_WARNING,
            },
            padding: 0,
        }));
        Self { list: WilyDiagnosticList { items, count }, _arena: arena, poison: Poison::default() }
    }
}

/// Each of them. Valid until they are destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_diagnostics_get_list(
    diagnostics: Option<&WilyDiagnostics>,
    out_list: Option<&mut MaybeUninit<WilyDiagnosticList>>,
) -> WilyStatus {
    fetch(out_list, || Ok(enter(diagnostics)?.list))
}

/// Frees diagnostics and their views.
#[unsafe(no_mangle)]
pub extern "C" fn wily_diagnostics_destroy(diagnostics: Option<Box<WilyDiagnostics>>) {
    destroy(diagnostics);
}
