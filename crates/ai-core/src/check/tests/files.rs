//! Files as people save them give the clean file's model.

use crate::asset::Asset;
use crate::check::check;
use crate::document::{LoadError, Reader, Source};
use crate::model::Model;

const CLEAN: &str = "\
wily: 1
keys:
  no: bool
  on: { type: enum, values: [yes, off] }
  体力: { type: float, default: 2.5 }
actions:
  бежать: {}
trees:
  حارس:
    if: no and on == off or 体力 < 1
    sequence:
      - do: бежать
      - set: { on: yes }
";

const JSON: &str = r#"{"wily": 1.0,
 "keys": {"no": "bool", "on": {"type": "enum", "values": ["yes", "off"]},
          "\u4f53力": {"type": "float", "default": 25e-1}},
 "actions": {"бежать": {}},
 "trees": {"حارس": {"if": "no and on == off or 体力 < 1", "sequence": [{"do": "бежать"}, {"set": {"on": "yes"}}]}}}"#;

fn model(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model, LoadError> {
    Ok(check(&[Source::from_bytes(name, bytes.as_ref())?], None)?.model)
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn encodings_line_ends_and_comments_change_nothing() {
    let clean = model("a.yaml", CLEAN).unwrap();
    for text in [CLEAN, JSON] {
        let marked = format!("\u{feff}{text}");
        let variants = [
            text.into(),
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.trim_end().into(),
            format!("# A guard.\n\n{}", text.replace('\n', "  # why\n\n")).into(),
            format!("---\n{text}\n...\n").into(),
            format!("{text}\n---\n").into(),
        ];
        for (index, bytes) in variants.iter().enumerate() {
            for name in ["My Assets/A.YAML", "a.JSON", "no extension"] {
                assert_eq!(model(name, bytes).as_ref(), Ok(&clean), "variant {index} as {name}");
            }
        }
    }
}

#[test]
fn a_number_may_have_any_spelling_of_yaml_1_2() {
    let asset = |number: &str| {
        let keys = format!("keys: {{ n: {{ type: int, default: {number} }} }}");
        model("a", format!("wily: 1\n{keys}\ntrees: {{ t: {{ repeat: {number}, wait: {number} }} }}"))
    };
    for number in ["0x10", "0o20", "+16", "016", "16.", "16.0", ".16e2", "+1.6E+1", "160e-1"] {
        assert_eq!(asset(number), Ok(asset("16").unwrap()), "{number}");
    }
    for text in ["0X10", "0x", "0x+10", "-0x10", "0o8", "0b1", "1_6", "'0x10'"] {
        assert!(asset(text).unwrap_err().to_string().contains("expected a whole number"), "{text}");
    }
    for number in [".inf", "-.Inf", "+.INF", ".nan"] {
        let error = asset(number).unwrap_err();
        assert_eq!(error.to_string().matches("which is not finite").count(), 3, "{error}");
    }
}

#[test]
fn a_name_may_be_any_scalar_and_survives_being_written_as_json() {
    let asset = |name: &str| format!("wily: 1\ntrees: {{ t: {{ name: {name}, log: {name} }} }}");
    for name in ["1", "true", "0.5", "0x10", "0o17", ".inf", "no"] {
        let written = model("a", asset(name)).unwrap();
        assert_eq!(written, model("a", asset(&format!("'{name}'"))).unwrap());
        let json = Reader::new().parse(&Source::new("a", asset(name))).unwrap().to_json();
        assert_eq!(written, model("a.json", json).unwrap());
    }
    let typed: Asset = serde_json::from_str(r#"{"wily": 1, "trees": {"t": {"name": 1, "log": 1}}}"#).unwrap();
    assert_eq!(model("a", typed.to_source().text()), model("a", asset("1")));
}

#[test]
fn aliases_stand_for_their_anchors() {
    let asset = |first, second| format!("wily: 1\ntrees: {{ a: {first}, b: {second} }}");
    assert_eq!(
        model("a", asset("&rest { wait: 1 }", "*rest")),
        model("a", asset("{ wait: 1 }", "{ wait: 1 }"))
    );
    assert!(model("a", asset("&a { sequence: [*a] }", "")).unwrap_err().to_string().contains("alias"));
}

#[test]
fn columns_count_characters_and_lines_survive_any_line_end() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = format!("\u{feff}{}", CLEAN.replace("< 1", "< 体カ").replace('\n', line_end));
        let error = model("a.yaml", utf16(&text, u16::to_le_bytes)).unwrap_err();
        let [error] = error.diagnostics() else { panic!("{error}") };
        assert_eq!((error.line(), error.column(), error.suggestion()), (Some(10), Some(34), Some("体力")));
    }
}

#[test]
fn a_file_that_is_no_asset_is_refused_with_the_reason() {
    let cases: [(&[u8], &str); 13] = [
        (b"", "a.json:1:1: error: the file is empty"),
        (b"# nothing yet\n", "the file is empty"),
        (b"keys: {}", "add `wily: 1`"),
        (b"wily: 2\nnovelty: {}", "a.json:1:7: error: this asset is of a newer format"),
        (b"wily: one", "expected the format's version"),
        (b"[1, 2]", "expected an asset"),
        (b"wily: 1\nkeys: { caf\xe9: int }", "a.json:2:12: error: the text from here on is neither UTF-8"),
        (b"\xff\xfew\0\0\xd8", "neither UTF-8 nor UTF-16"),
        (b"{\"wily\": 1,\n \"keys\": {\"a\" \"int\"}}", "a.json:2:15: error: invalid JSON: expected `:`"),
        (b"\xff\xfe\0\0w\0\0\0", "the file is UTF-32"),
        (b"\0\0\0w", "the file is UTF-32"),
        (b"{\"wily\": 1, \"keys\": {", "the text ends"),
        (b"{\"wily\": 1, \"wily\": 1}", "a.json:1:13: error: duplicate key"),
    ];
    for (bytes, words) in cases {
        let error = model("a.json", bytes).unwrap_err();
        assert!(error.diagnostics().len() == 1 && error.to_string().contains(words), "{words}: {error}");
    }
    let missing = Source::from_file("no such folder/a.yaml").unwrap_err().to_string();
    assert!(missing.starts_with("no such folder/a.yaml: error: cannot read the file: "), "{missing}");
}

#[test]
fn an_embedded_asset_has_errors_in_its_outer_file_and_text_of_its_own() {
    let embedded = |node: &str| {
        let script =
            Source::new("script.yaml", format!("ticks: 3\nassets:\n  wily: 1\n  trees: {{ t: {node} }}"));
        Source::from_item(Reader::new().parse(&script).unwrap().get("assets").unwrap())
    };
    let error = check(&[embedded("{ wiat: 1 }")], None).unwrap_err().to_string();
    assert!(error.starts_with("script.yaml:4:17: error: unknown field `wiat`"), "{error}");

    let good = embedded("{ wait: 0.1 }");
    assert_eq!(model("copy", good.text()).unwrap(), check(&[good], None).unwrap().model);
}

#[test]
fn a_file_cut_at_any_byte_loads_or_is_refused() {
    for text in [CLEAN, JSON] {
        let cuts = (0..text.len()).filter_map(|length| model("a", &text.as_bytes()[..length]).err());
        assert!(cuts.filter(|error| error.to_string().starts_with("a:")).count() > text.len() / 2);
    }
}
