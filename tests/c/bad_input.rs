//! Tries every export of the header with the arguments of `bad_input.txt`. An export that has a parameter with no
//! row there fails the test.

use std::fmt::Write;

use crate::header::{self, Export, Parameter};
use crate::toolchain::{LIBRARY, Program, scratch};

const TABLE: &str = include_str!("bad_input.txt");
const FIXTURE: &str = include_str!("programs/bad_input.c");

/// The nouns whose calls a build without the debugger does not support.
const DEBUG_NOUNS: [&str; 8] =
    ["breakpoint", "channel", "debugger", "diagnosis", "outline", "overlay", "recorder", "snapshot"];

/// What to pass for one parameter.
struct Arguments {
    good: String,
    /// Each with the status that it must get.
    bad: Vec<(&'static str, String)>,
}

/// The good arguments and the bad ones of the rows that fit.
fn rows_for(export: &Export, parameter: &Parameter) -> Option<Arguments> {
    let (mut good, mut bad, mut fits) = (None, Vec::new(), false);
    for line in TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(fault) = line.strip_prefix("    ") {
            bad.extend(
                fault
                    .split_once(' ')
                    .filter(|_| fits)
                    .map(|(status, argument)| (status, argument.to_owned())),
            );
            continue;
        }
        let (selector, argument) = line.split_once(" = ").unwrap();
        let (declaration, function) = selector.split_once(" in ").unwrap_or((selector, ""));
        let (kind, name) = declaration.rsplit_once(' ').unwrap();
        fits =
            kind == parameter.kind && ["*", parameter.name].contains(&name) && export.name.contains(function);
        good = good.or(fits.then_some(argument));
    }
    Some(Arguments { good: good?.to_owned(), bad })
}

/// The type that an out parameter receives.
fn received(parameter: &Parameter) -> Option<&str> {
    let is_settings = parameter.kind.starts_with("const") && !parameter.kind.ends_with("**");
    let is_out =
        (parameter.name.starts_with("out_") || parameter.name.starts_with("optional_")) && !is_settings;
    parameter.kind.strip_suffix('*').filter(|_| is_out)
}

fn arguments_for(export: &Export, parameter: &Parameter) -> Arguments {
    let Parameter { kind, name } = parameter;
    let only = |good| Arguments { good, bad: Vec::new() };
    let mut arguments = if received(parameter).is_some() {
        only(format!("&{name}"))
    } else if header::is_owner(kind.trim_start_matches("const ").trim_end_matches('*')) {
        only(name.to_string())
    } else if *name == "size" {
        let out = export.parameters.iter().find_map(received).unwrap();
        Arguments { good: format!("sizeof({out})"), bad: vec![("INVALID_ARGUMENT", "4".into())] }
    } else {
        rows_for(export, parameter)
            .unwrap_or_else(|| panic!("bad_input.txt has no row for `{kind} {name}` of {}", export.name))
    };

    if export.name == "wily_world_contains" {
        arguments.bad.retain(|bad| bad.1 != "stale_agent");
    }
    if header::is_id(kind) {
        let other_kind = if kind == "WilyTicket" { "agent" } else { "ticket" };
        arguments.bad.extend([other_kind, "UINT64_MAX"].map(|id| ("INVALID_ID", id.to_owned())));
    }
    if !name.starts_with("optional_") {
        arguments.bad.extend(header::is_id(kind).then(|| ("INVALID_ID", "0".to_owned())));
        arguments.bad.extend(kind.ends_with('*').then(|| ("NULL_POINTER", "NULL".to_owned())));
    }
    arguments
}

/// C that makes each bad call to one export, and then a good one, which shows that the bad argument was the cause.
fn cases_for(export: &Export) -> Result<String, std::fmt::Error> {
    let arguments: Vec<_> =
        export.parameters.iter().map(|parameter| arguments_for(export, parameter)).collect();
    let good: Vec<_> = arguments.iter().map(|argument| argument.good.as_str()).collect();
    let outs: Vec<_> = export.parameters.iter().filter_map(|out| Some((received(out)?, out.name))).collect();
    let is_sized = export.parameters.iter().any(|parameter| parameter.name == "size");
    let is_debug =
        DEBUG_NOUNS.contains(&export.name.split('_').nth(1).unwrap()) && export.name != "wily_channel_handle";

    let mut c = format!("set_up(\"{}\");\n{{\n", export.name);
    outs.iter().try_for_each(|(kind, name)| writeln!(c, "{kind} {name};"))?;
    let good_call = format!("{}({})", export.name, good.join(", "));
    if is_debug {
        writeln!(c, "if (!wily_debugger_is_supported()) REFUSED(UNSUPPORTED, {good_call});\nelse {{")?;
    }
    for (place, argument) in arguments.iter().enumerate() {
        for (status, bad) in &argument.bad {
            let mut passed = good.clone();
            passed[place] = bad;
            let outs =
                outs.iter().map(|out| out.1).filter(|&out| !is_sized && out != export.parameters[place].name);
            outs.clone().try_for_each(|out| writeln!(c, "SOIL({out});"))?;
            writeln!(c, "REFUSED({status}, {}({}));", export.name, passed.join(", "))?;
            for out in outs {
                writeln!(c, "EXPECT_DEFINED({out});")?;
                // Only an asset with mistakes has diagnostics.
                if out == "optional_diagnostics" {
                    writeln!(c, "EXPECT(({out} != NULL) == {});", u8::from(*status == "INVALID_ASSET"))?;
                    writeln!(c, "wily_diagnostics_destroy({out});")?;
                }
            }
        }
    }
    writeln!(c, "expect_no_change();")?;
    match export.name {
        // Too late for this process. guard.c makes the good call.
        "wily_allocator_set" => writeln!(c, "REFUSED(REFUSED, {good_call});")?,
        _ => writeln!(c, "OK({good_call});")?,
    }
    for (kind, name) in outs {
        if let Some(owner) = kind.strip_prefix("Wily").and_then(|kind| kind.strip_suffix('*')) {
            writeln!(c, "wily_{}_destroy({name});", owner.to_lowercase())?;
        }
    }
    Ok(c + if is_debug { "}\n" } else { "" } + "}\ntear_down();\n")
}

#[test]
fn every_export_refuses_bad_input_with_a_status_and_a_message() {
    let (fallible, infallible): (Vec<_>, Vec<_>) =
        header::exports().into_iter().partition(|export| export.returns == "WilyStatus");
    for Export { name, .. } in infallible {
        let calls = FIXTURE.split_once("void try_calls_that_cannot_fail").unwrap().1;
        assert!(calls.contains(&format!("{name}(")), "bad_input.c does not try {name}");
    }
    let cases: String = fallible.iter().map(|export| cases_for(export).unwrap()).collect();
    let folder = scratch("bad_input");
    std::fs::write(folder.join("cases.inc"), cases).unwrap();
    let summary = Program::compile("bad_input", folder, &[LIBRARY.as_os_str()]).run(&[]);
    assert!(summary.starts_with(&format!("{} exports", fallible.len())), "{summary}");
    println!("{summary}");
}
