//! The node table and the uses of names, for text that may have errors.

use crate::check::Survey;
use crate::document::{Source, Span};
use crate::model::NodeKind::{Do, Goal, Goap, Priority, Run, Sequence};

const ASSET: &str = "wily: 1
keys: { mood: { type: enum, values: [calm, wary] }, beds: { type: list, fields: { taken: bool } } }
actions: { nap: { at: entity } }
trees:
  main:
    priority:
      - { if: 'mood == wary and (hurt)', do: fly }  # Two errors.
      - sequence: &naps
          - run: rest
      - sequence: *naps

goap:
  rest:
    goals: { ease: { want: [mood == calm] } }
    actions: { nap: { for_each: bed in beds, if: not bed.taken, with: { at: bed } } }
";

fn text(span: &Span) -> &str {
    &span.source.text()[span.bytes.clone()]
}

#[test]
fn every_node_has_its_whole_span_despite_errors() {
    let survey = Survey::of(&[Source::new("asset.yaml", ASSET)]);
    assert_eq!(survey.diagnostics.unwrap_err().diagnostics().len(), 2);
    let nodes = &survey.brains[0].1;
    let kinds: Vec<_> = nodes.iter().map(|node| node.kind).collect();
    let naps = [Sequence, Run, Goap, Goal, Do].map(Some);
    assert_eq!(kinds, [&[Some(Priority), None][..], &naps, &naps].concat());
    assert!(text(&nodes[0].span).starts_with("priority:") && text(&nodes[0].span).ends_with("*naps"));
    assert_eq!(text(&nodes[1].span), "{ if: 'mood == wary and (hurt)', do: fly }");
    assert_eq!(text(&nodes[2].span), "sequence: &naps\n          - run: rest");
    assert_eq!((text(&nodes[5].span), nodes[5].parent.unwrap().index()), ("{ want: [mood == calm] }", 4));

    let json =
        Survey::of(&[Source::new("asset.json", r#"{"wily": 1, "trees": {"a": { "wait": [1, 2] } }}"#)]);
    assert_eq!(text(&json.brains[0].1[0].span), r#"{ "wait": [1, 2] }"#);
}

#[test]
fn each_use_of_a_name_is_listed_once_even_if_it_is_unknown() {
    let uses = Survey::of(&[Source::new("asset.yaml", ASSET)]).uses;
    let of = |owner: &Option<String>| owner.as_ref().map_or(String::new(), |owner| format!(" of {owner}"));
    let listed: Vec<_> =
        uses.iter().map(|it| format!("{} {}{}", it.what, text(&it.span), of(&it.owner))).collect();
    let expected = "key mood, enum value wary, key hurt, action fly, brain rest, key mood, enum value calm, action nap, \
                    key beds, variable bed, field taken of bed, parameter at of nap, variable bed";
    assert_eq!(listed.join(", "), expected);
}
