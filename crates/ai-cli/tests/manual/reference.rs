//! The asset reference uses most of the format, so its examples make good inputs.

use ai_core::asset::Asset;
use ai_core::internal::document::Reader;
use ai_core::{Library, Source};

use crate::pages::{Page, read};

fn examples() -> Vec<String> {
    let blocks = Page::parse("docs/assets.md", &read("docs/assets.md")).blocks;
    let assets: Vec<_> =
        blocks.into_iter().map(|block| block.text).filter(|text| text.starts_with("wily:")).collect();
    assert!(assets.len() >= 6);
    assets
}

#[test]
fn the_examples_survive_the_serde_types() {
    for example in examples() {
        let source = Source::new("assets.md", example);
        let asset: Asset = serde_json::from_str(&Reader::new().parse(&source).unwrap().to_json()).unwrap();
        assert_eq!(Library::load(&[asset.to_source()]).unwrap(), Library::load(&[source]).unwrap());
    }
}

/// Most edits break the asset. None may panic, or give an error that cannot be shown.
#[test]
fn the_examples_survive_random_edits() {
    const PIECES: [&str; 20] = [
        "", ",", "(", ")", "[", "]", "{", "}", ":", "-", "'", "\n", "é", "0", "1e39", "null", "not", "self",
        "&a", "*a",
    ];
    let (examples, mut random) = (examples(), oorandom::Rand32::new(0));
    let mut below = |bound: usize| random.rand_u32() as usize % bound;
    let mut loaded = 0;
    for round in 0..3000 {
        let mut words: Vec<&str> = examples[round % examples.len()].split(' ').collect();
        let (place, other) = (below(words.len()), below(words.len()));
        words[place] = if round % 2 == 0 { PIECES[below(PIECES.len())] } else { words[other] };
        match Library::from_yaml(&words.join(" ")) {
            Ok(_) => loaded += 1,
            Err(error) => assert!(error.to_string().starts_with("asset.yaml:"), "{error}"),
        }
    }
    assert!((100..2900).contains(&loaded), "{loaded}");
}
