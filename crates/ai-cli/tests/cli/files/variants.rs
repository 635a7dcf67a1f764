//! However a file was saved, it gives the clean file's result.

use super::samples::{ALL, ASSET, BATCH, JSON_ASSET, SCENE, SCRIPT, Sample, folder};
use crate::support::Folder;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

fn variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{text}");
    vec![
        ("a byte-order mark", marked.clone().into()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16LE with no mark", utf16(text, u16::to_le_bytes)),
        ("UTF-16BE with no mark", utf16(text, u16::to_be_bytes)),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("UTF-16 and CRLF", utf16(marked.replace('\n', "\r\n").trim_end(), u16::to_le_bytes)),
        ("no last newline", text.trim_end().into()),
        ("blank lines", format!("\n \n{}\n", text.replace('\n', "\n\n  \n")).into()),
        ("comment lines", format!("# “Заметка”\n{}", text.replace('\n', "\n# a: {b\n")).into()),
        ("comments after values", text.replace('\n', " \t# why\n").into()),
        (
            "tabs that do not indent",
            text.replace(", ", ",\t").replace('\n', "\t\n").replace("self,\t", "self, ").into(),
        ),
    ]
}

fn clean_result(sample: Sample, folder: &Folder) -> String {
    let clean = sample.run(folder, sample.name, sample.text);
    assert!(clean.status == 0 && clean.stdout.contains(sample.result), "{}: {clean:?}", sample.name);
    clean.stdout
}

#[test]
fn encodings_line_ends_blank_lines_and_comments_change_nothing() {
    let folder = folder();
    for sample in ALL {
        let clean = clean_result(sample, &folder);
        for (variant, bytes) in variants(sample.text) {
            let run = sample.run(&folder, sample.name, bytes);
            assert_eq!(
                (run.status, &run.stdout),
                (0, &clean),
                "{} with {variant}: {}",
                sample.name,
                run.stderr
            );
        }
    }
}

#[test]
fn nor_do_they_in_an_asset_that_another_file_names() {
    for sample in [SCRIPT, SCENE, BATCH] {
        let folder = folder();
        let clean = clean_result(sample, &folder);
        for (variant, bytes) in variants(ASSET.text) {
            folder.write("Shared Things/The Library.YAML", bytes);
            assert_eq!(clean_result(sample, &folder), clean, "{} with {variant}", sample.name);
        }
    }
}

#[test]
fn a_path_may_have_spaces_and_any_extension_in_any_case() {
    let folder = folder();
    for sample in ALL {
        let clean = clean_result(sample, &folder);
        for name in [&sample.name.to_uppercase(), "a copy (2).txt", "no extension"] {
            let run = sample.run(&folder, &format!("My Files (старые)/{name}"), sample.text);
            assert_eq!((run.status, &run.stdout), (0, &clean), "{name}: {}", run.stderr);
        }
    }
}

#[test]
fn json_may_have_slash_comments_and_tabs_that_indent() {
    let folder = folder();
    for sample in [JSON_ASSET, BATCH] {
        let text = format!("// Exported.\n{}", sample.text.replace('\n', " // why\n\t"));
        assert_eq!(sample.run(&folder, sample.name, text).stdout, clean_result(sample, &folder));
    }
}

#[test]
fn batches_that_each_have_a_byte_order_mark_can_be_joined() {
    let folder = folder();
    let joined = format!("\u{feff}{}", BATCH.text).repeat(2);
    assert_eq!(BATCH.run(&folder, BATCH.name, joined).stdout, clean_result(BATCH, &folder).repeat(2));
}
